import { WorkQueue, WorkResult } from './WorkQueue';

const HOUR_MS = 3_600_000;

/** A queue whose runs last until the test ends them. */
function setUp(concurrency = 2) {
  const started: string[] = [];
  const endings = new Map<string, (outcome: WorkResult | Error) => void>();
  const onError = jest.fn();
  const queue = new WorkQueue({
    concurrency,
    onError,
    run: key =>
      new Promise((resolve, reject) => {
        started.push(key);
        endings.set(key, outcome =>
          outcome instanceof Error ? reject(outcome) : resolve(outcome),
        );
      }),
  });
  return {
    queue,
    started,
    onError,
    async add(...keys: string[]) {
      keys.forEach(key => queue.add(key));
      await jest.advanceTimersByTimeAsync(0);
    },
    async end(key: string, outcome: WorkResult | Error = {}) {
      endings.get(key)?.(outcome);
      await jest.advanceTimersByTimeAsync(0);
    },
  };
}

/** Moves the fake clock to the next timer, and gives how far that was. */
async function nextDelay() {
  const before = jest.now();
  await jest.advanceTimersToNextTimerAsync();
  return jest.now() - before;
}

describe('WorkQueue', () => {
  beforeEach(() => {
    jest.useFakeTimers();
    jest.spyOn(Math, 'random').mockReturnValue(1);
  });
  afterEach(() => {
    jest.useRealTimers();
    jest.restoreAllMocks();
  });

  it('runs a key once at a time, and once more for all adds meanwhile', async () => {
    const { add, end, started } = setUp();
    await add('a');
    await add('a', 'a', 'a');
    expect(started).toEqual(['a']);
    await end('a');
    await end('a');
    await jest.advanceTimersByTimeAsync(HOUR_MS);
    expect(started).toEqual(['a', 'a']);
  });

  it('keeps to its concurrency, and serves keys in turn', async () => {
    const { add, end, started } = setUp();
    await add('a', 'b', 'c', 'a', 'd');
    expect(started).toEqual(['a', 'b']);
    await end('a');
    await end('b');
    await end('c');
    expect(started).toEqual(['a', 'b', 'c', 'a', 'd']);
  });

  it('lets other keys pass one that hangs', async () => {
    const { add, end, started } = setUp();
    await add('stuck', 'stuck', 'b', 'c');
    await end('b');
    expect(started).toEqual(['stuck', 'b', 'c']);
  });

  it('backs off up to 30 s, for each key alone, until a success', async () => {
    const { add, end } = setUp();
    const fail = async (key: string) => {
      await end(key, { failed: true });
      return nextDelay();
    };
    await add('a');
    const delays = [];
    for (let count = 0; count < 11; count++) {
      delays.push(await fail('a'));
    }
    expect(delays).toEqual([
      100, 200, 400, 800, 1_600, 3_200, 6_400, 12_800, 25_600, 30_000, 30_000,
    ]);
    await add('b');
    expect(await fail('b')).toBe(100);
    await end('a');
    await add('a');
    expect(await fail('a')).toBe(100);
  });

  it('reports a run that rejects, and retries it', async () => {
    const { add, end, started, onError } = setUp();
    const error = new Error('broken');
    await add('a');
    await end('a', error);
    expect(onError.mock.calls).toEqual([['a', error]]);
    expect(await nextDelay()).toBe(100);
    expect(started).toEqual(['a', 'a']);
  });

  it.each([
    [{ againInMs: 5_000 }, 5_000],
    [{ againInMs: 5_000, failed: true }, 100],
    [{ againInMs: 10, failed: true }, 10],
  ])('after %j runs again in %d ms', async (result, delay) => {
    const { add, end, started } = setUp();
    await add('a');
    await end('a', result);
    expect(await nextDelay()).toBe(delay);
    expect(started).toEqual(['a', 'a']);
  });

  it('runs an added key at once, in place of its planned run', async () => {
    const { add, end, started } = setUp();
    await add('a');
    await end('a', { againInMs: 5_000 });
    await add('a');
    expect(started).toEqual(['a', 'a']);
    await end('a', { againInMs: Infinity });
    expect(jest.getTimerCount()).toBe(0);
  });

  it('stops once its runs have ended, and leaves nothing behind', async () => {
    const { queue, add, end, started } = setUp(1);
    await add('planned', 'running', 'waiting');
    await end('planned', { againInMs: 5_000 });
    const stopped = jest.fn();
    void queue.stop().then(stopped);
    await add('late');
    expect(stopped).not.toHaveBeenCalled();
    await end('running', { failed: true });
    expect(stopped).toHaveBeenCalled();
    expect(started).toEqual(['planned', 'running']);
    expect(jest.getTimerCount()).toBe(0);
  });

  it('lets slow runs give up their places, up to a bound', async () => {
    const { add, end, started } = setUp(1);
    await add(...'abcdef');
    expect(started).toEqual(['a']);
    await nextDelay();
    expect(started).toEqual(['a', 'b']);
    await jest.advanceTimersByTimeAsync(HOUR_MS);
    expect(started).toEqual([...'abcd']);
    await end('a');
    expect(started).toEqual([...'abcde']);
  });
});
