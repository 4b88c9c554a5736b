/** Runs work at once, and then at most once an interval for each key. The last call is never lost. */
export class Throttle {
  /** The keys that ran within the interval, each with the work that is to run when it ends. */
  private readonly resting = new Map<string, (() => void) | undefined>();

  constructor(private readonly intervalMs: number) {}

  run(key: string, work: () => void): void {
    if (this.resting.has(key)) {
      this.resting.set(key, work);
      return;
    }
    this.resting.set(key, undefined);
    setTimeout(() => {
      const next = this.resting.get(key);
      this.resting.delete(key);
      if (next) {
        this.run(key, next);
      }
    }, this.intervalMs).unref();
    work();
  }
}
