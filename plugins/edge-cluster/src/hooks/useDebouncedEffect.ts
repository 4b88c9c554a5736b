import { useEffect } from 'react';

const TYPING_PAUSE_MS = 300;

/** Runs `effect`, which must be memoised, once it has not changed for a moment. */
export function useDebouncedEffect(effect: () => void): void {
  useEffect(() => {
    const timer = setTimeout(effect, TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [effect]);
}
