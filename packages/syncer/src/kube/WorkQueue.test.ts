import { setImmediate as turn } from 'node:timers/promises';
import { ApiError } from './Api.ts';
import { WorkQueue } from './WorkQueue.ts';

it('runs a key once more for all that was added during its run, and never twice at once', async () => {
  const gate = Promise.withResolvers();
  const log = [];
  const queue = new WorkQueue('Test', async key => {
    log.push(`start ${key}`);
    await gate.promise;
    log.push(`end ${key}`);
  });
  queue.add('a');
  await turn();
  queue.add('a');
  const second = queue.run('a');
  await turn();
  gate.resolve();
  await second;

  expect(log).toEqual(['start a', 'end a', 'start a', 'end a']);
});

it('tells the caller of a failure, and tries again by itself', async () => {
  const retried = Promise.withResolvers();
  let runs = 0;
  const queue = new WorkQueue('Test', async () => {
    if (++runs === 1) {
      throw new ApiError(409, 'conflict');
    }
    retried.resolve(runs);
  });

  await expect(queue.run('a')).rejects.toThrow('conflict');
  expect(await retried.promise).toBe(2);
});
