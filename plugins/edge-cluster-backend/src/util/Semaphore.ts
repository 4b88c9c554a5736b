/** Lets a few callers work at once. The rest wait in order, up to a bound. */
export class Semaphore {
  private readonly waiting = new Set<() => void>();
  private taken = 0;

  constructor(
    private readonly maxConcurrent: number,
    private readonly maxWaiting: number,
  ) {}

  async run<T>(signal: AbortSignal, work: () => Promise<T>): Promise<T> {
    const release = await this.take(signal);
    try {
      return await work();
    } finally {
      release();
    }
  }

  /** Resolves to the function that releases the semaphore, which must be called exactly once. */
  async take(signal: AbortSignal): Promise<() => void> {
    signal.throwIfAborted();
    if (this.taken < this.maxConcurrent) {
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
    if (this.waiting.size >= this.maxWaiting) {
      throw new Error(`${this.maxWaiting} requests already wait for it`);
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
