/** Lets a few callers work at once. The rest wait in order, up to a bound. */
export class Semaphore {
  private readonly waiting = new Set<() => void>();
  private taken = 0;

  constructor(
    private readonly atOnce: number,
    private readonly mostWaiting: number,
  ) {}

  /** Resolves to the function that ends the turn, which must be called once. */
  async take(signal: AbortSignal): Promise<() => void> {
    signal.throwIfAborted();
    if (this.taken < this.atOnce) {
      this.taken++;
    } else {
      await this.wait(signal);
    }
    return () => {
      const [next] = this.waiting;
      if (next) {
        next();
      } else {
        this.taken--;
      }
    };
  }

  private wait(signal: AbortSignal): Promise<void> {
    if (this.waiting.size >= this.mostWaiting) {
      throw new Error(`${this.mostWaiting} requests already wait for it`);
    }
    return new Promise((resolve, reject) => {
      const leave = (): void => {
        this.waiting.delete(leave);
        signal.removeEventListener('abort', leave);
        if (signal.aborted) {
          reject(signal.reason);
        } else {
          resolve();
        }
      };
      this.waiting.add(leave);
      signal.addEventListener('abort', leave);
    });
  }
}
