import { setTimeout as sleep } from 'node:timers/promises';

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Repeats a check until it holds. A check that throws has not held yet. */
export async function waitFor(
  what: string,
  check: () => boolean | Promise<boolean>,
  timeoutMs = 180_000,
): Promise<void> {
  const deadline = Date.now() + timeoutMs;
  let reason = '';
  do {
    try {
      if (await check()) return;
    } catch (error) {
      reason = `: ${messageOf(error)}`;
    }
    await sleep(200);
  } while (Date.now() < deadline);
  throw new Error(`Waited ${timeoutMs / 1000} s for ${what}${reason}`);
}
