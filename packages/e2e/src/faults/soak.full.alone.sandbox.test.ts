import { setTimeout as sleep } from 'node:timers/promises';
import {
  admin,
  createCluster,
  deleteCluster,
  eventually,
  restartBackend,
  waitForDeletions,
  waitForPhase,
} from '../harness';
import { InspectedBackend } from '../support/InspectedBackend';
import { expectNoOrphans } from './orphans';
import { chance, SEED } from './seed';

const AT_ONCE = 8;
const MIB = 1024 ** 2;

/** A third are used. The others are deleted at some point of their creation. */
async function createAndDelete(round: string): Promise<void> {
  const { name } = await createCluster({ distribution: 'kubernetes' });
  if (chance(`use ${round}`) < 1 / 3) {
    await waitForPhase(name, 'Ready', { intervalMs: 1_000 });
    await admin.createKubeconfig(name, {});
    await Promise.all([admin.listNodes(name), admin.listPods(name)]);
  } else {
    await sleep(chance(`wait ${round}`) * 4_000);
  }
  await deleteCluster(name);
}

async function churn(topic: string, count: number): Promise<void> {
  let begun = 0;
  await Promise.all(
    Array.from({ length: AT_ONCE }, async () => {
      while (begun < count) {
        await createAndDelete(`${topic} ${begun++}`);
      }
    }),
  );
  await expectNoOrphans();
}

it(
  `has the sockets, timers and heap that it began with after 200 creates and deletes (seed ${SEED})`,
  async () => {
    await restartBackend();
    await waitForDeletions();
    const backend = await InspectedBackend.open();
    const measure = async () => ({
      heapMiB: Math.round((await backend.memory()).live / MIB),
      timers: await backend.timers(),
      sockets: await eventually(() => backend.sockets()),
    });
    try {
      // Code is compiled, and connections are opened, on first use.
      await churn('warm-up', 16);
      // Until the last requests' timeouts have run out.
      await sleep(65_000);
      const before = await measure();

      await churn('soak', 200);

      await sleep(65_000);
      await eventually(
        async () => {
          const after = await measure();
          process.stdout.write(`${JSON.stringify({ before, after })}\n`);
          expect(after.sockets).toBeLessThanOrEqual(before.sockets + 5);
          expect(after.timers).toBeLessThanOrEqual(before.timers + 10);
          expect(after.heapMiB).toBeLessThanOrEqual(before.heapMiB + 8);
        },
        { intervalMs: 15_000 },
      );
    } finally {
      await backend.close();
    }
  },
  45 * 60_000,
);
