import { useLayoutEffect, useState, type RefObject } from 'react';

/** Whether an element is narrower than `widthPx`. The window's width would not tell, since a sidebar or a drawer takes its share. */
export function useIsNarrow(
  ref: RefObject<HTMLElement>,
  widthPx: number,
): boolean {
  const [isNarrow, setIsNarrow] = useState(false);
  useLayoutEffect(() => {
    const element = ref.current;
    // An adopter's tests may run in jsdom, which has no ResizeObserver.
    if (!element || typeof ResizeObserver === 'undefined') {
      return undefined;
    }
    const measure = (): void => setIsNarrow(element.offsetWidth < widthPx);
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    measure();
    return () => observer.disconnect();
  }, [ref, widthPx]);
  return isNarrow;
}
