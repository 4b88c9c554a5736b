import { setTimeout as sleep } from 'node:timers/promises';

const SHORTEST_REST_MS = 250;
const LONGEST_REST_MS = 1_000;

export interface WaitOptions {
  timeoutMs?: number;
  intervalMs?: number;
}

/** Retries a check until it stops throwing, and gives its result. Throws its last error. */
export async function eventually<Result>(
  check: () => Result | Promise<Result>,
  { timeoutMs = 120_000, intervalMs }: WaitOptions = {},
): Promise<Result> {
  const deadline = Date.now() + timeoutMs;
  for (;;) {
    const startedAt = Date.now();
    try {
      return await check();
    } catch (error) {
      if (Date.now() >= deadline) {
        throw error;
      }
    }
    // A slow check, such as one that runs kubectl, must leave the CPU to what it waits for.
    const restMs = Math.min(8 * (Date.now() - startedAt), LONGEST_REST_MS);
    await sleep(intervalMs ?? Math.max(SHORTEST_REST_MS, restMs));
  }
}
