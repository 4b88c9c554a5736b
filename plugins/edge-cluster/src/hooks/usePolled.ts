import { useCallback, useEffect, useRef, useState } from 'react';
import { isDenied, toFailure, type Failure } from '../api/Failure';
import { repeat } from './repeat';
import { useSignals, type Signals } from './useSignals';

export const POLL_INTERVAL_MS = 3_000;
/** Well within the minute for which the backend watches what someone has read. */
const SIGNALLED_POLL_INTERVAL_MS = 15_000;

export type Loader<Value> = (signal: AbortSignal) => Promise<Value>;

/** Neither `value` nor `failure` means loading. Both mean that a refresh failed. */
export interface Polled<Value> {
  value?: Value;
  /** When `value` arrived, in milliseconds since the epoch. */
  loadedAt?: number;
  failure?: Failure;
  /** The rest is from an earlier loader, and is kept until the present one answers. */
  superseded: boolean;
  /** Loads again at once, or right after the load under way. Its identity never changes. */
  refresh(): void;
}

export interface PollOptions {
  /** Polling ends at the first success. */
  once?: boolean;
  /** A new one starts over. */
  revision?: number;
  /** Each of these refreshes the value. Once they are seen to arrive, polling slows down. */
  signals?: Signals;
}

interface Outcome<Value>
  extends Pick<Polled<Value>, 'value' | 'loadedAt' | 'failure'> {
  load: Loader<Value>;
}

async function loadAgain<Value>(
  last: Outcome<Value>,
  signal: AbortSignal,
): Promise<Outcome<Value>> {
  const { load } = last;
  try {
    return { load, value: await load(signal), loadedAt: Date.now() };
  } catch (error) {
    const failure = toFailure(error);
    const withdrawn = isDenied(failure) || failure.kind === 'gone';
    return withdrawn ? { load, failure } : { ...last, failure };
  }
}

/** Keeps the answer of `load` fresh. A new `load` starts over, so it must be memoised. */
export function usePolled<Value>(
  load: Loader<Value>,
  { once = false, revision, signals }: PollOptions = {},
): Polled<Value> {
  const [outcome, setOutcome] = useState<Outcome<Value>>({ load });
  const loop = useRef<{ request(): void; denied(): boolean }>();
  const refresh = useCallback(() => loop.current?.request(), []);
  const heard = useSignals(
    signals,
    useCallback(() => {
      if (!loop.current?.denied()) {
        refresh();
      }
    }, [refresh]),
  );

  useEffect(() => {
    const controller = new AbortController();
    const { signal } = controller;
    let last: Outcome<Value> = { load };
    const denied = (): boolean => !!last.failure && isDenied(last.failure);

    const request = repeat(async () => {
      last = await loadAgain(last, signal);
      if (!signal.aborted) {
        setOutcome(last);
      }
      if (last.failure) {
        return denied() ? undefined : POLL_INTERVAL_MS;
      }
      if (once) {
        return undefined;
      }
      return heard.current ? SIGNALLED_POLL_INTERVAL_MS : POLL_INTERVAL_MS;
    }, signal);

    loop.current = { request, denied };
    return () => controller.abort();
  }, [load, once, revision, heard]);

  const { load: answered, ...polled } = outcome;
  return { ...polled, superseded: answered !== load, refresh };
}
