import type {
  Backup,
  Cluster,
  Operation,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import {
  admin,
  CLUSTER_TIMEOUT_MS,
  eventually,
  isOnHost,
  namespacesOf,
  volumesOf,
  waitForPhase,
} from '../harness';

const PATIENTLY = { timeoutMs: CLUSTER_TIMEOUT_MS };

/** Takes a backup, and gives it once it is whole. */
export async function backUp(cluster: string): Promise<Backup> {
  const { id } = await admin.createBackup(cluster);
  const backup = await eventually(async () => {
    const now = await admin.getBackup(id);
    expect(now.phase).not.toBe('Running');
    return now;
  }, PATIENTLY);
  expect(backup).toMatchObject({ phase: 'Completed', message: '' });
  return backup;
}

/** Gives the operation that a request began, once it has ended in whatever way. */
export function endOf({ name, status }: Cluster): Promise<Operation> {
  return eventually(async () => {
    const { operation } = (await admin.getCluster(name)).status;
    if (
      !operation ||
      operation.id !== status.operation?.id ||
      operation.phase === 'Running'
    ) {
      throw new Error(`${name} is not done: ${JSON.stringify(operation)}`);
    }
    return operation;
  }, PATIENTLY);
}

/** Gives the cluster once that operation has succeeded and it is Ready. */
export async function completed(started: Cluster): Promise<Cluster> {
  const { phase, message } = await endOf(started);
  expect(`${phase}: ${message}`).toMatch(/^Completed/);
  return waitForPhase(started.name, 'Ready');
}

export async function expectNothingOn(
  host: string,
  { name, status }: Cluster,
): Promise<void> {
  await eventually(async () => {
    expect(await isOnHost(name, host)).toBe(false);
    expect(await namespacesOf(name, host)).toEqual([]);
    expect(await volumesOf(status.namespace, host)).toEqual([]);
  });
}
