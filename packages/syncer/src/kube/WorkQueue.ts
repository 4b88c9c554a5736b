import { logFailure } from '../log.ts';
import { hasCode } from './Api.ts';

const WORKERS = 8;
const FIRST_RETRY_MS = 50;
const LAST_RETRY_MS = 5_000;
// Many failing keys, as with a full quota, together cause about ten retries a second.
const RETRY_MS_PER_FAILING_KEY = 100;

type Run = PromiseWithResolvers<void>;

/** Runs `sync` for each key that is added, never twice at once, and again after a failure. It holds each key once. */
export class WorkQueue {
  readonly #name: string;
  readonly #sync: (key: string) => Promise<void>;
  readonly #waiting = new Map<string, Run>();
  readonly #running = new Set<string>();
  readonly #timers = new Map<string, NodeJS.Timeout>();
  readonly #failures = new Map<string, number>();

  constructor(name: string, sync: (key: string) => Promise<void>) {
    this.#name = name;
    this.#sync = sync;
  }

  add(key: string): void {
    void this.run(key);
  }

  /** Adds the key later. A run of it, or another such call, cancels this one. */
  addAfter(key: string, delayMs: number): void {
    clearTimeout(this.#timers.get(key));
    // A longer delay would overflow the timer, which then fires at once.
    const timer = setTimeout(() => this.add(key), Math.min(delayMs, 2 ** 30));
    this.#timers.set(key, timer);
  }

  /** Adds the key, and settles as its next run does. */
  run(key: string): Promise<void> {
    let run = this.#waiting.get(key);
    if (!run) {
      run = Promise.withResolvers();
      run.promise.catch(() => {});
      this.#waiting.set(key, run);
      // The changes that came in one chunk of a watch are then handled in one run.
      setImmediate(() => this.#fill());
    }
    return run.promise;
  }

  #fill(): void {
    for (const [key, run] of this.#waiting) {
      if (this.#running.size === WORKERS) {
        return;
      }
      if (!this.#running.has(key)) {
        void this.#work(key, run);
      }
    }
  }

  async #work(key: string, run: Run): Promise<void> {
    this.#waiting.delete(key);
    this.#running.add(key);
    clearTimeout(this.#timers.get(key));
    this.#timers.delete(key);
    try {
      await this.#sync(key);
      this.#failures.delete(key);
      run.resolve();
    } catch (error) {
      this.#retry(key, error);
      run.reject(error);
    }
    this.#running.delete(key);
    setImmediate(() => this.#fill());
  }

  #retry(key: string, error: unknown): void {
    const failures = this.#failures.get(key) ?? 0;
    this.#failures.set(key, failures + 1);
    // A first conflict or miss means only that the cache was behind.
    if (failures > 0 || !hasCode(error, 404, 409)) {
      logFailure(`${this.#name} ${key}`, error);
    }
    const longest = Math.max(
      LAST_RETRY_MS,
      this.#failures.size * RETRY_MS_PER_FAILING_KEY,
    );
    this.addAfter(key, Math.min(FIRST_RETRY_MS * 2 ** failures, longest));
  }
}
