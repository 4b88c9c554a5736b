import { setTimeout as sleep } from 'node:timers/promises';

const PAUSE_MS = 200;
const MAX_BACKOFF_MS = 15_000;

/** Runs one job at a time. Requests made during a run merge into one more run, and a failed run is retried. */
export class CoalescingRunner {
  readonly #job: (signal: AbortSignal) => Promise<void>;
  readonly #onError: (error: unknown) => void;
  readonly #stopped = new AbortController();
  #wanted = false;
  #running = false;

  constructor(
    job: (signal: AbortSignal) => Promise<void>,
    onError: (error: unknown) => void,
  ) {
    this.#job = job;
    this.#onError = onError;
  }

  request(): void {
    this.#wanted = true;
    if (!this.#running) {
      void this.#drain();
    }
  }

  stop(): void {
    this.#stopped.abort();
  }

  async #drain(): Promise<void> {
    const { signal } = this.#stopped;
    let pauseMs = PAUSE_MS;
    this.#running = true;
    while (this.#wanted && !signal.aborted) {
      this.#wanted = false;
      try {
        await this.#job(signal);
        pauseMs = PAUSE_MS;
      } catch (error) {
        if (signal.aborted) {
          break;
        }
        this.#onError(error);
        this.#wanted = true;
        pauseMs = Math.min(pauseMs * 2, MAX_BACKOFF_MS);
      }
      await sleep(pauseMs, undefined, { ref: false });
    }
    this.#running = false;
  }
}
