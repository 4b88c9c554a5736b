import { setImmediate as settled } from 'node:timers/promises';
import { BackgroundTasks } from './BackgroundTasks';

interface Started {
  signal: AbortSignal;
  resolve(result: string): void;
  reject(error: unknown): void;
}

const RUNNING = { state: 'running' };

function setUp() {
  const seen = { started: [] as Started[], wakes: 0 };
  const tasks = new BackgroundTasks(() => seen.wakes++);
  const run = (name = 'backup', key = 'a') =>
    tasks.run(
      name,
      key,
      signal =>
        new Promise<string>((resolve, reject) =>
          seen.started.push({ signal, resolve, reject }),
        ),
    );
  const aborted = () => seen.started.map(({ signal }) => signal.aborted);
  return { tasks, seen, run, aborted };
}

describe('BackgroundTasks', () => {
  it('does the work once, wakes at its end, and keeps the result', async () => {
    const { seen, run } = setUp();
    expect([run(), run()]).toEqual([RUNNING, RUNNING]);
    expect(seen.wakes).toBe(0);
    seen.started[0].resolve('stored');
    await settled();
    const done = { state: 'done', result: 'stored' };
    expect([run(), run()]).toEqual([done, done]);
    expect(seen.started).toHaveLength(1);
    expect(seen.wakes).toBe(1);
  });

  it('keeps a failure, as an error, until it is cancelled', async () => {
    const { tasks, seen, run } = setUp();
    run();
    seen.started[0].reject('no store');
    await settled();
    expect(run()).toMatchObject({
      state: 'failed',
      error: { message: expect.stringContaining('no store') },
    });
    expect(seen.wakes).toBe(1);
    tasks.cancel('backup');
    expect(run()).toEqual(RUNNING);
    expect(seen.started).toHaveLength(2);
  });

  it('ends the task of an earlier key, and takes no notice of its result', async () => {
    const { seen, run, aborted } = setUp();
    run('restore', 'a');
    run('backup', 'a');
    run('backup', 'b');
    expect(aborted()).toEqual([false, true, false]);
    seen.started[1].resolve('late');
    await settled();
    expect(run('backup', 'b')).toEqual(RUNNING);
    expect(seen.wakes).toBe(0);
  });

  it('does not take the failure of a cancelled task for that of its repeat', async () => {
    const { tasks, seen, run, aborted } = setUp();
    run('restore');
    run('backup');
    tasks.cancelAll();
    run('backup');
    expect(aborted()).toEqual([true, true, false]);
    seen.started[1].reject(new Error('aborted'));
    await settled();
    expect(run('backup')).toEqual(RUNNING);
    expect(seen.wakes).toBe(0);
  });
});
