import { setTimeout as delay } from 'node:timers/promises';

/** Waits, and returns early when `signal` aborts. */
export async function sleep(ms: number, signal?: AbortSignal): Promise<void> {
  await delay(ms, undefined, { signal }).catch(() => {});
}

/** Doubles with each failure up to `maxMs`. The jitter keeps clients that failed together apart. */
export function backoffMs(
  failures: number,
  baseMs: number,
  maxMs: number,
): number {
  return (
    Math.min(maxMs, baseMs * 2 ** (failures - 1)) * (0.75 + Math.random() / 4)
  );
}

/** Gives up on work that cannot itself be aborted. */
export function untilAborted<T>(
  work: Promise<T>,
  signal: AbortSignal,
): Promise<T> {
  return new Promise((resolve, reject) => {
    const onAbort = (): void => reject(signal.reason);
    signal.addEventListener('abort', onAbort, { once: true });
    work
      .then(resolve, reject)
      .finally(() => signal.removeEventListener('abort', onAbort));
    if (signal.aborted) {
      onAbort();
    }
  });
}

/** Aborts after a time, with an error that says what took too long. It keeps no process alive. */
export function deadline(ms: number, message: string): AbortSignal {
  const controller = new AbortController();
  setTimeout(() => controller.abort(new Error(message)), ms).unref();
  return controller.signal;
}

/** Runs `work` up to `tries` times, with a growing pause. */
export async function retrying<T>(
  tries: number,
  signal: AbortSignal,
  work: () => Promise<T>,
): Promise<T> {
  for (let failures = 1; ; failures++) {
    try {
      return await work();
    } catch (error) {
      if (failures >= tries || signal.aborted) {
        throw error;
      }
      await sleep(backoffMs(failures, 500, 10_000), signal);
    }
  }
}
