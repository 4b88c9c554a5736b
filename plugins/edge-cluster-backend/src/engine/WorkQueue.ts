import { backoffMs } from '../util/timing';

/** What a run asks for next. A run that throws is retried with back-off. */
export interface WorkResult {
  failed?: boolean;
  againInMs?: number;
}

export interface WorkQueueOptions {
  run(key: string): Promise<WorkResult>;
  onError(key: string, error: unknown): void;
  concurrency: number;
}

const FIRST_BACKOFF_MS = 100;
const MAX_BACKOFF_MS = 30_000;
// Node fires a timer with a longer delay at once.
const MAX_DELAY_MS = 2 ** 31 - 1;
// A run that lasts this long stops counting against the concurrency, so that a few slow tenants hold up no others.
const SLOW_AFTER_MS = 5_000;
const SLOW_RUNS_PER_PLACE = 3;

/** Runs each key once at a time, and once more if it was added meanwhile. It holds a key at most once. */
export class WorkQueue {
  private readonly waiting = new Set<string>();
  private readonly running = new Map<string, Promise<void>>();
  private readonly slow = new Set<string>();
  private readonly timers = new Map<string, NodeJS.Timeout>();
  private readonly failures = new Map<string, number>();
  private stopped = false;

  constructor(private readonly options: WorkQueueOptions) {}

  get depth(): number {
    return this.waiting.size;
  }

  add(key: string): void {
    if (!this.stopped) {
      this.waiting.add(key);
      this.fill();
    }
  }

  /** Starts no more runs, and resolves when those under way have ended. */
  async stop(): Promise<void> {
    this.stopped = true;
    this.waiting.clear();
    this.timers.forEach(timer => clearTimeout(timer));
    await Promise.all(this.running.values());
  }

  private fill(): void {
    const { concurrency } = this.options;
    const excused = Math.min(this.slow.size, concurrency * SLOW_RUNS_PER_PLACE);
    for (const key of this.waiting) {
      if (this.running.size - excused >= concurrency) {
        return;
      }
      if (!this.running.has(key)) {
        this.waiting.delete(key);
        // Deferred, so that the key counts as running before its run can add it again.
        this.running.set(
          key,
          Promise.resolve().then(() => this.process(key)),
        );
      }
    }
  }

  private async process(key: string): Promise<void> {
    clearTimeout(this.timers.get(key));
    this.timers.delete(key);
    const slowTimer = setTimeout(() => {
      this.slow.add(key);
      this.fill();
    }, SLOW_AFTER_MS);
    const result = await this.options
      .run(key)
      .catch((error: unknown): WorkResult => {
        this.options.onError(key, error);
        return { failed: true };
      });
    clearTimeout(slowTimer);
    this.slow.delete(key);
    this.running.delete(key);
    this.scheduleNext(key, result);
    this.fill();
  }

  private scheduleNext(
    key: string,
    { failed, againInMs = Infinity }: WorkResult,
  ): void {
    let delayMs = againInMs;
    if (failed) {
      const failures = (this.failures.get(key) ?? 0) + 1;
      this.failures.set(key, failures);
      delayMs = Math.min(
        delayMs,
        backoffMs(failures, FIRST_BACKOFF_MS, MAX_BACKOFF_MS),
      );
    } else {
      this.failures.delete(key);
    }
    if (Number.isFinite(delayMs) && !this.stopped) {
      this.timers.set(
        key,
        setTimeout(() => this.add(key), Math.min(delayMs, MAX_DELAY_MS)),
      );
    }
  }
}
