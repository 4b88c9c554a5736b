import { sleep } from './timing';

/** A token bucket: `burst` may be spent at once, and `perSecond` from then on. */
export class TokenBucket {
  private credit: number;
  private countedAt = performance.now();

  constructor(
    private readonly burst: number,
    private readonly perSecond: number,
  ) {
    this.credit = burst;
  }

  /** Returns the milliseconds until the bucket is out of debt. The debt is capped at one burst. */
  spend(amount: number): number {
    const now = performance.now();
    const earned = ((now - this.countedAt) / 1000) * this.perSecond;
    this.countedAt = now;
    this.credit = Math.max(
      Math.min(this.credit + earned, this.burst) - amount,
      -this.burst,
    );
    return (Math.max(0, -this.credit) / this.perSecond) * 1000;
  }

  /** Waits out the debt, if there is one. It returns early when `signal` aborts. */
  async settle(signal?: AbortSignal): Promise<void> {
    const ms = this.spend(0);
    if (ms > 0) {
      await sleep(ms, signal);
    }
  }
}
