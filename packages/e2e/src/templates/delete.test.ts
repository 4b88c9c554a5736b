import {
  admin,
  findCluster,
  findEntity,
  isOnHost,
  namespacesOf,
  RETAIL,
  runTemplate,
  uniqueName,
  volumesOf,
} from '../harness';
import { DELETE, expectCompleted, readTemplate, STORE } from './templates';

// The tests share this cluster, which the first one makes.
const store = uniqueName('store');

it('the store template makes a cluster with no nodes', async () => {
  await readTemplate(STORE);
  const values = { name: store, owner: RETAIL, backupSchedule: '0 3 * * *' };

  expectCompleted(await runTemplate('admin', STORE, values));

  expect(await admin.getCluster(store)).toMatchObject({
    distribution: 'k3s',
    labels: { purpose: 'store' },
    workers: { count: 0 },
    backup: { schedule: '0 3 * * *' },
    status: { phase: 'Ready' },
  });
  expect((await admin.listNodes(store)).items).toEqual([]);
});

describe('the delete template', () => {
  it("refuses the guest another team's cluster, and removes all of it for an admin", async () => {
    const { name, status } = await admin.getCluster(store);

    expect(await runTemplate('guest', DELETE, { name })).toMatchObject({
      status: 'failed',
      error: expect.stringContaining(RETAIL),
    });
    expect((await admin.getCluster(name)).status.phase).toBe('Ready');
    expect(await volumesOf(status.namespace)).not.toEqual([]);

    const task = expectCompleted(await runTemplate('admin', DELETE, { name }));

    expect(await findCluster(name)).toBeUndefined();
    expect(await findEntity(name)).toBeUndefined();
    expect(await isOnHost(name)).toBe(false);
    expect(await namespacesOf(name)).toEqual([]);
    expect(await volumesOf(status.namespace)).toEqual([]);
    expect(task.output).toMatchObject({
      text: [{ content: `Cluster ${name} is gone.` }],
    });
  });

  it('succeeds for a missing cluster, and says that there was none', async () => {
    const name = uniqueName();

    const task = expectCompleted(await runTemplate('guest', DELETE, { name }));

    expect(task.output).toMatchObject({
      text: [{ content: `There was no cluster named ${name}.` }],
    });
  });
});
