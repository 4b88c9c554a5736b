import { ResponseError } from '@backstage/errors';
import { act, renderHook } from '@testing-library/react';
import { hookWrapper, setVisibility } from '../__testUtils__/hookWrapper';
import { POLL_INTERVAL_MS, usePolled, type Loader } from './usePolled';

const pass = (rounds: number) =>
  act(() => jest.advanceTimersByTimeAsync(rounds * POLL_INTERVAL_MS));

async function start(load: Loader<string>) {
  const hook = renderHook(props => usePolled([props.key], props.load), {
    initialProps: { key: 1, load },
    wrapper: hookWrapper(),
  });
  await pass(0);
  return hook;
}

describe('usePolled', () => {
  beforeEach(() => jest.useFakeTimers());
  afterEach(() => {
    jest.useRealTimers();
    jest.restoreAllMocks();
  });

  it('never overlaps requests, and aborts the one in flight on unmount', async () => {
    const load = jest.fn<Promise<string>, Parameters<Loader<string>>>(
      () => new Promise(() => {}),
    );
    const { unmount } = await start(load);
    await pass(5);
    expect(load).toHaveBeenCalledTimes(1);
    unmount();
    expect(load.mock.calls[0][1].signal?.aborted).toBe(true);
  });

  it('shares one request between the readers of a key', async () => {
    const load = jest.fn(async () => 'a');
    const wrapper = hookWrapper();
    const readers = [1, 2].map(() =>
      renderHook(() => usePolled(['key'], load), { wrapper }),
    );
    await pass(2);
    expect(readers.map(({ result }) => result.current.value)).toEqual([
      'a',
      'a',
    ]);
    expect(load).toHaveBeenCalledTimes(3);
  });

  it.each([
    [undefined, undefined],
    [60_000, 'a'],
  ])('with keepMs %s, leaves %s for a later reader', async (keepMs, left) => {
    const wrapper = hookWrapper();
    const read = () =>
      renderHook(() => usePolled(['key'], async () => 'a', { keepMs }), {
        wrapper,
      });
    const first = read();
    await pass(0);
    first.unmount();
    await pass(1);
    expect(read().result.current.value).toBe(left);
    await pass(0);
  });

  it('stops on unmount', async () => {
    const load = jest.fn(async () => 'a');
    const { unmount } = await start(load);
    await pass(2);
    unmount();
    await pass(2);
    expect(load).toHaveBeenCalledTimes(3);
  });

  it('pauses while the page is hidden, and refreshes as soon as it is shown', async () => {
    const load = jest.fn(async () => 'a');
    await start(load);
    setVisibility('hidden');
    await pass(5);
    expect(load).toHaveBeenCalledTimes(1);

    setVisibility('visible');
    await pass(0);
    expect(load).toHaveBeenCalledTimes(2);
  });

  it.each([401, 403])('drops the value and gives up on a %d', async status => {
    const load = jest
      .fn()
      .mockResolvedValueOnce('a')
      .mockRejectedValue(
        await ResponseError.fromResponse(new Response('', { status })),
      );
    const { result } = await start(load);
    await pass(5);
    expect(load).toHaveBeenCalledTimes(2);
    expect(result.current.value).toBeUndefined();
  });

  it('holds the old value until a new key has an answer, and ignores a late answer', async () => {
    const answers: Array<(value: string) => void> = [];
    const slow = () => () =>
      new Promise<string>(resolve => answers.push(resolve));
    const { result, rerender } = await start(async () => 'first');
    rerender({ key: 2, load: slow() });
    rerender({ key: 3, load: slow() });
    expect(result.current).toMatchObject({ value: 'first', superseded: true });

    answers[1]('third');
    answers[0]('second');
    await pass(0);
    expect(result.current).toMatchObject({ value: 'third', superseded: false });
  });

  it("does not pass off another key's value as a failed one's", async () => {
    const { result, rerender } = await start(async () => 'first');
    rerender({ key: 2, load: () => Promise.reject(new Error('offline')) });
    await pass(0);
    expect(result.current).toEqual({
      failure: { kind: 'unreachable', message: 'offline' },
      superseded: false,
      refresh: expect.any(Function),
    });
  });
});
