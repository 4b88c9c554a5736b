import { useEffect } from 'react';

const TYPING_PAUSE_MS = 300;

/** Runs `effect` once it has stayed the same for a moment. It must be memoised. */
export function useDebouncedEffect(effect: () => void): void {
  useEffect(() => {
    const timer = setTimeout(effect, TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [effect]);
}
