import { setTimeout as sleep } from 'node:timers/promises';
import { runQueue, type Resource } from './runQueue.ts';

/** Gives the most jobs that ran at once, and the order of their starts. */
async function observe(idleCores: number, uses: Array<Resource | undefined>) {
  const started: number[] = [];
  let [running, most] = [0, 0];
  const jobs = uses.map((resource, index) => ({
    uses: resource,
    async run() {
      started.push(index);
      most = Math.max(most, ++running);
      await sleep(5);
      running--;
    },
  }));
  await runQueue(
    jobs,
    { min: 2, max: 3, idleCores: 0.5 },
    { idleCores: () => idleCores, noteStart() {} },
  );
  expect(running).toBe(0);
  return { most, started };
}

it.each([
  ['the minimum on a busy machine', 0.1, 2],
  ['the maximum on an idle machine', 1, 3],
])('runs %s', async (_what, idleCores, most) => {
  expect(await observe(idleCores, Array(5).fill(undefined))).toEqual({
    most,
    started: [0, 1, 2, 3, 4],
  });
});

it('passes over a job whose resource is taken', async () => {
  const only = { capacity: 1 };
  expect(await observe(1, [only, only, undefined])).toEqual({
    most: 2,
    started: [0, 2, 1],
  });
});
