import {
  cancelTask,
  eventually,
  findEntity,
  guest,
  GUESTS,
  isOnHost,
  namespacesOf,
  resetBackend,
  restartBackend,
  startTemplate,
  uniqueName,
  waitForTask,
  waitUntilGone,
  withPodsHeld,
} from '../harness';
import { CREATE, expectCompleted, waitForLog } from './templates';

/** Starts a create, and returns once it has made the cluster's namespace. */
async function startCreate(name: string) {
  const taskId = await startTemplate('guest', CREATE, {
    name,
    owner: GUESTS,
    workers: { count: 0 },
  });
  await waitForLog(taskId, 'Namespace: done');
  return { taskId, cluster: await guest.getCluster(name) };
}

beforeAll(resetBackend);

it('a create that is cancelled before the API is up leaves nothing', async () => {
  const name = uniqueName();

  await withPodsHeld(name, async () => {
    const { taskId } = await startCreate(name);
    await cancelTask('guest', taskId);
    await waitUntilGone(name);
    // The scaffolder records a cancelled task as failed.
    expect(await waitForTask(taskId)).toMatchObject({
      status: 'failed',
      error: `Cancelled while working on cluster ${name}`,
    });
  });

  expect(await isOnHost(name)).toBe(false);
  expect(await namespacesOf(name)).toEqual([]);
  await eventually(async () => expect(await findEntity(name)).toBeUndefined());
});

it('a create that a SIGKILL cuts short ends with the one cluster that it began', async () => {
  const name = uniqueName();

  const { taskId, cluster } = await withPodsHeld(name, async () => {
    const started = await startCreate(name);
    await restartBackend({ kill: true });
    return started;
  });
  const task = expectCompleted(await waitForTask(taskId));

  expect(task.log).toContain(`Resuming with cluster ${name}`);
  expect((await guest.listClusters({ q: name })).items).toMatchObject([
    { id: cluster.id, status: { phase: 'Ready' } },
  ]);
  expect(await namespacesOf(name)).toEqual([cluster.status.namespace]);
  expect(await findEntity(name)).toBeDefined();
});
