import { loopbackTenants } from '../../__testUtils__/LoopbackTenant';
import { deleteSyncedPods } from './syncedPods';

const serverThat = loopbackTenants();

it('waits for a pod that is stopping, and not for one that a dead node never stops', async () => {
  const dueAgo = (seconds: number) => ({
    metadata: {
      name: `due-${seconds}`,
      uid: `uid-${seconds}`,
      deletionGracePeriodSeconds: 30,
      deletionTimestamp: new Date(Date.now() - seconds * 1000).toISOString(),
    },
  });
  const { client } = await serverThat(() => ({
    items: [dueAgo(-10), dueAgo(5), dueAgo(120)],
  }));

  expect(await deleteSyncedPods(client, 'pods')).toBe(2);
});
