import { useEffect, useState } from 'react';
import { isDenied, toFailure, type Failure } from '../api/Failure';

export const POLL_INTERVAL_MS = 3_000;

export type Loader<Value> = (signal: AbortSignal) => Promise<Value>;

/** Neither `value` nor `failure` means loading. Both mean that a refresh failed. */
export interface Polled<Value> {
  value?: Value;
  /** When `value` arrived, in milliseconds since the epoch. */
  loadedAt?: number;
  failure?: Failure;
  /** The rest is from an earlier loader, and is kept until the present one answers. */
  superseded: boolean;
}

interface Outcome<Value> extends Omit<Polled<Value>, 'superseded'> {
  load: Loader<Value>;
}

/** Runs `tick` now and after each pause, while the page is visible and until it gives false. */
function repeat(tick: () => Promise<boolean>, signal: AbortSignal): void {
  let timer: ReturnType<typeof setTimeout> | undefined;

  function runWhenVisible(): void {
    if (document.hidden) {
      document.addEventListener('visibilitychange', runWhenVisible, {
        once: true,
      });
    } else {
      run();
    }
  }

  async function run(): Promise<void> {
    if ((await tick()) && !signal.aborted) {
      timer = setTimeout(runWhenVisible, POLL_INTERVAL_MS);
    }
  }

  signal.addEventListener('abort', () => {
    clearTimeout(timer);
    document.removeEventListener('visibilitychange', runWhenVisible);
  });
  run();
}

/**
 * Keeps the answer of `load` fresh. A new `load` starts over, so it must be memoised.
 * With `once`, polling ends at the first success. A new `revision` asks again at once.
 */
export function usePolled<Value>(
  load: Loader<Value>,
  { once = false, revision }: { once?: boolean; revision?: number } = {},
): Polled<Value> {
  const [outcome, setOutcome] = useState<Outcome<Value>>({ load });

  useEffect(() => {
    const controller = new AbortController();
    const { signal } = controller;
    let last: Outcome<Value> = { load };

    repeat(async () => {
      try {
        last = { load, value: await load(signal), loadedAt: Date.now() };
      } catch (error) {
        const failure = toFailure(error);
        const withdrawn = isDenied(failure) || failure.kind === 'gone';
        last = withdrawn ? { load, failure } : { ...last, failure };
      }
      if (!signal.aborted) {
        setOutcome(last);
      }
      return last.failure ? !isDenied(last.failure) : !once;
    }, signal);

    return () => controller.abort();
  }, [load, once, revision]);

  const { load: answered, ...polled } = outcome;
  return { ...polled, superseded: answered !== load };
}
