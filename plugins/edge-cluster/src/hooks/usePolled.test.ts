import { ResponseError } from '@backstage/errors';
import { act, renderHook } from '@testing-library/react';
import { POLL_INTERVAL_MS, usePolled, type Loader } from './usePolled';

const pass = (rounds: number) =>
  act(() => jest.advanceTimersByTimeAsync(rounds * POLL_INTERVAL_MS));

async function start(load: Loader<string>) {
  const hook = renderHook(current => usePolled(current), {
    initialProps: load,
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
    const load = jest.fn<Promise<string>, [AbortSignal]>(
      () => new Promise(() => {}),
    );
    const { unmount } = await start(load);
    await pass(5);
    expect(load).toHaveBeenCalledTimes(1);
    unmount();
    expect(load.mock.calls[0][0].aborted).toBe(true);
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
    const hidden = jest.spyOn(document, 'hidden', 'get').mockReturnValue(false);
    const load = jest.fn(async () => 'a');
    await start(load);
    hidden.mockReturnValue(true);
    await pass(5);
    expect(load).toHaveBeenCalledTimes(1);

    hidden.mockReturnValue(false);
    document.dispatchEvent(new Event('visibilitychange'));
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

  it('holds the old value until a new loader answers, and ignores a late answer', async () => {
    const answers: Array<(value: string) => void> = [];
    const slow = () => () =>
      new Promise<string>(resolve => answers.push(resolve));
    const { result, rerender } = await start(async () => 'first');
    rerender(slow());
    rerender(slow());
    expect(result.current).toMatchObject({ value: 'first', superseded: true });

    answers[1]('third');
    answers[0]('second');
    await pass(0);
    expect(result.current).toMatchObject({ value: 'third', superseded: false });
  });

  it("does not pass off another loader's value as a failed one's", async () => {
    const { result, rerender } = await start(async () => 'first');
    rerender(() => Promise.reject(new Error('offline')));
    await pass(0);
    expect(result.current).toEqual({
      failure: { kind: 'unreachable', message: 'offline' },
      superseded: false,
      refresh: expect.any(Function),
    });
  });
});
