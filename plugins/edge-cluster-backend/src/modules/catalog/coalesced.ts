import { backoffMs, sleep } from '../../util/timing';

/** Returns a function that asks for a run of `job`. Requests made during a run merge into one more run, and a failed run is retried. */
export function coalesced(
  job: () => Promise<void>,
  onError: (error: unknown) => void,
  signal: AbortSignal,
): () => void {
  let isWanted = false;
  let isRunning = false;
  async function runWhileWanted(): Promise<void> {
    isRunning = true;
    for (let failures = 0; isWanted && !signal.aborted; ) {
      isWanted = false;
      try {
        await job();
        failures = 0;
      } catch (error) {
        isWanted = true;
        failures++;
        if (!signal.aborted) {
          onError(error);
        }
      }
      await sleep(backoffMs(failures + 1, 200, 15_000), signal);
    }
    isRunning = false;
  }
  return () => {
    isWanted = true;
    if (!isRunning) {
      void runWhileWanted();
    }
  };
}
