import { setTimeout as sleep } from 'node:timers/promises';
import { CoalescingRunner } from './CoalescingRunner';

describe('CoalescingRunner', () => {
  it('merges the requests made during a run into one more', async () => {
    const job = jest.fn(async () => {});
    const runner = new CoalescingRunner(job, jest.fn());
    [1, 2, 3, 4].forEach(() => runner.request());
    await sleep(800);
    expect(job).toHaveBeenCalledTimes(2);
  });

  it('retries a failed run until it is stopped', async () => {
    const job = jest.fn().mockRejectedValue(new Error('down'));
    await new Promise<void>(resolve => {
      const runner = new CoalescingRunner(job, () => {
        if (job.mock.calls.length === 2) {
          runner.stop();
          resolve();
        }
      });
      runner.request();
    });
    await sleep(1000);
    expect(job).toHaveBeenCalledTimes(2);
  });
});
