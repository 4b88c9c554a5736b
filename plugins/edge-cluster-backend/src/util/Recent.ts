/** The last result of a slow read. Each caller says how old a result may be, and callers share a read that is under way. */
export class Recent<T> {
  private last?: { result: Promise<T>; startedAt: number };

  constructor(private readonly read: () => Promise<T>) {}

  get(maxAgeMs: number): Promise<T> {
    if (!this.last || Date.now() - this.last.startedAt >= maxAgeMs) {
      const attempt = { result: this.read(), startedAt: Date.now() };
      this.last = attempt;
      attempt.result.catch(() => {
        if (this.last === attempt) {
          this.last = undefined;
        }
      });
    }
    return this.last.result;
  }
}
