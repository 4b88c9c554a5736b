import { ResponseError } from '@backstage/errors';
import { act, renderHook } from '@testing-library/react';
import { FakeSignals } from '../__testUtils__/FakeSignals';
import { hookWrapper, setVisibility } from '../__testUtils__/hookWrapper';
import { usePolled, type Loader } from './usePolled';
import { clusterSignals } from './useSignals';

const pass = (ms: number) => act(() => jest.advanceTimersByTimeAsync(ms));

describe('usePolled with signals', () => {
  const signals = clusterSignals('store-042', 'pods', 'events');
  let api: FakeSignals;
  beforeEach(() => {
    jest.useFakeTimers();
    api = new FakeSignals();
  });
  afterEach(() => {
    jest.useRealTimers();
    jest.restoreAllMocks();
  });

  async function start(load: Loader<number>) {
    const hook = renderHook(() => usePolled(['key'], load, { signals }), {
      wrapper: hookWrapper(api),
    });
    await pass(0);
    return hook.result;
  }
  function counter(delayMs = 0): Loader<number> {
    let loads = 0;
    return async () => {
      const count = ++loads;
      if (delayMs) {
        await new Promise(resolve => setTimeout(resolve, delayMs));
      }
      return count;
    };
  }
  async function send(part: 'pods' | 'nodes' = 'pods') {
    api.publish(signals.channel, { part });
    await pass(0);
  }

  it('reloads at once for its own parts only', async () => {
    const result = await start(counter());
    await send('nodes');
    expect(result.current.value).toBe(1);
    await send();
    expect(result.current.value).toBe(2);
  });

  it('slows down only once a signal has come', async () => {
    const result = await start(counter());
    await pass(6_000);
    expect(result.current.value).toBe(3);
    await send();
    await pass(14_999);
    expect(result.current.value).toBe(4);
    await pass(1);
    expect(result.current.value).toBe(5);
  });

  it('tries again soon after a failure', async () => {
    const result = await start(
      jest
        .fn()
        .mockResolvedValueOnce(1)
        .mockRejectedValueOnce(new Error('offline'))
        .mockResolvedValue(2),
    );
    await send();
    expect(result.current.failure?.message).toBe('offline');
    await pass(3_000);
    expect(result.current.value).toBe(2);
  });

  it('shows every answer under a stream of signals, and loads once after the last', async () => {
    const result = await start(counter(1_000));
    for (const expected of [1, 2, 3]) {
      for (let sent = 0; sent < 10; sent++) {
        await send();
        await pass(100);
      }
      expect(result.current.value).toBe(expected);
    }
    await pass(10_000);
    expect(result.current.value).toBe(4);
  });

  it('holds a signal back until the page is shown', async () => {
    setVisibility('hidden');
    const result = await start(counter());
    await send();
    expect(result.current.value).toBe(1);
    setVisibility('visible');
    await pass(0);
    expect(result.current.value).toBe(2);
  });

  it('asks again after a refusal on refresh, but not on a signal', async () => {
    const refusal = new Response('', { status: 403 });
    const result = await start(
      jest
        .fn()
        .mockRejectedValueOnce(await ResponseError.fromResponse(refusal))
        .mockResolvedValue(1),
    );
    await send();
    expect(result.current.failure?.kind).toBe('forbidden');
    result.current.refresh();
    await pass(0);
    expect(result.current.value).toBe(1);
  });

  it('polls if the app cannot subscribe', async () => {
    jest.spyOn(api, 'subscribe').mockImplementation(() => {
      throw new TypeError('crypto.randomUUID is not a function');
    });
    const result = await start(counter());
    await pass(3_000);
    expect(result.current.value).toBe(2);
  });

  it('shares one subscription, and ends it with the last view', async () => {
    const load = counter();
    const { unmount } = renderHook(
      () => [
        usePolled(['key'], load, { signals }),
        usePolled(['key'], load, { signals }),
      ],
      { wrapper: hookWrapper(api) },
    );
    await pass(0);
    expect(api.subscriptions.size).toBe(1);
    unmount();
    expect(api.subscriptions.size).toBe(0);
  });
});
