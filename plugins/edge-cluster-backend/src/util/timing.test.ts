import { getEventListeners } from 'node:events';
import { backoffMs, sleep, untilAborted, withTimeout } from './timing';

const HOUR_MS = 3_600_000;

describe('sleep', () => {
  it('returns when its signal aborts, or already has', async () => {
    const controller = new AbortController();
    const sleeping = sleep(HOUR_MS, controller.signal);
    controller.abort();
    await expect(sleeping).resolves.toBeUndefined();
    await expect(sleep(HOUR_MS, controller.signal)).resolves.toBeUndefined();
  });
});

describe('backoffMs', () => {
  afterEach(() => jest.restoreAllMocks());

  it.each([
    [1, 75, 100],
    [2, 150, 200],
    [4, 600, 800],
    [5, 750, 1_000],
    [5_000, 750, 1_000],
  ])('after %d failures is from %d to %d', (failures, least, most) => {
    jest.spyOn(Math, 'random').mockReturnValueOnce(0).mockReturnValueOnce(1);
    expect(backoffMs(failures, 100, 1_000)).toBe(least);
    expect(backoffMs(failures, 100, 1_000)).toBe(most);
  });
});

describe('untilAborted', () => {
  it('passes on the outcome, and leaves no listener behind', async () => {
    const { signal } = new AbortController();
    await expect(untilAborted(Promise.resolve(1), signal)).resolves.toBe(1);
    await expect(
      untilAborted(Promise.reject(new Error('broken')), signal),
    ).rejects.toThrow('broken');
    await new Promise(setImmediate);
    expect(getEventListeners(signal, 'abort')).toEqual([]);
  });

  it('rejects when its signal aborts, or already has', async () => {
    const controller = new AbortController();
    const endless = new Promise(() => {});
    const waiting = untilAborted(endless, controller.signal);
    controller.abort(new Error('stopped'));
    await expect(waiting).rejects.toThrow('stopped');
    await expect(untilAborted(endless, controller.signal)).rejects.toThrow(
      'stopped',
    );
  });
});

describe('withTimeout', () => {
  const never = new Promise<never>(() => {});

  it('abandons a promise at the limit', async () => {
    await expect(withTimeout(10, never)).rejects.toThrow(
      'no answer within 0.01 s',
    );
  });

  it("aborts a function's signal at the limit, or with the caller's", async () => {
    const work = (signal: AbortSignal) => untilAborted(never, signal);
    await expect(withTimeout(10, work, { message: 'slow' })).rejects.toThrow(
      'slow',
    );
    const signal = AbortSignal.abort(new Error('stopped'));
    await expect(withTimeout(60_000, work, { signal })).rejects.toThrow(
      'stopped',
    );
  });

  it('leaves no timer behind', async () => {
    const signal = await withTimeout(10, async given => given);
    await sleep(30);
    expect(signal.aborted).toBe(false);
  });
});
