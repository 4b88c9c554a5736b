import { setTimeout as sleep } from 'node:timers/promises';

export interface WaitOptions {
  timeoutMs?: number;
  intervalMs?: number;
}

/** Retries a check until it stops throwing, and gives its result. Throws its last error. */
export async function eventually<Result>(
  check: () => Result | Promise<Result>,
  { timeoutMs = 60_000, intervalMs = 250 }: WaitOptions = {},
): Promise<Result> {
  const deadline = Date.now() + timeoutMs;
  for (; ; await sleep(intervalMs)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() >= deadline) {
        throw error;
      }
    }
  }
}
