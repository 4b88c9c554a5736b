import {
  admin,
  createReadyCluster,
  findCluster,
  findEntity,
  isOnHost,
  namespacesOf,
  RETAIL,
  runTemplate,
  uniqueName,
  volumesOf,
} from '../harness';
import { DELETE, expectCompleted } from './templates';

describe('the delete template', () => {
  it("refuses the guest another team's cluster, and removes all of it for an admin", async () => {
    const { name, status } = await createReadyCluster({ owner: RETAIL });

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
