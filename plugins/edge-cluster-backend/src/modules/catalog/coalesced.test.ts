import { setTimeout as sleep } from 'node:timers/promises';
import { coalesced } from './coalesced';

describe('coalesced', () => {
  it('merges the requests made during a run into one more', async () => {
    const job = jest.fn(async () => {});
    const request = coalesced(job, jest.fn(), new AbortController().signal);
    [1, 2, 3, 4].forEach(() => request());
    await sleep(800);
    expect(job).toHaveBeenCalledTimes(2);
  });

  it('retries a failed run until it is stopped', async () => {
    const job = jest.fn().mockRejectedValue(new Error('down'));
    await new Promise<void>(resolve => {
      const stop = new AbortController();
      const request = coalesced(
        job,
        () => {
          if (job.mock.calls.length === 2) {
            stop.abort();
            resolve();
          }
        },
        stop.signal,
      );
      request();
    });
    await sleep(1000);
    expect(job).toHaveBeenCalledTimes(2);
  });
});
