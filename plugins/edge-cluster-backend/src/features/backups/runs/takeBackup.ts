import type {
  BackupReason,
  ClusterSpec,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { isOwnNamespace } from '../../../engine/clusterNamespace';
import type { BackupStore } from '../store/BackupStore';
import { Summary, UnusableBackupError } from '../store/format';
import type { Host } from '../../../hosts/Host';
import { readKeys } from '../../../hosts/readKeys';
import { Kinds } from '../../../kube/objects';
import type { Files } from '../../../kube/secrets';
import {
  clusterId,
  clusterNamespace,
  EdgeCluster,
} from '../../../model/EdgeCluster';
import { revocationsOf } from '../../../model/revocations';
import { readIdentity } from '../../../pki/identity';
import { isRotatedOut } from '../../../pki/rotatedKeys';
import { Datastore, lastingKeys } from '../../controlplane';
import { retrying, sleep } from '../../../util/timing';
import type { HostObjects } from '../../../engine/HostObjects';
import {
  isReady,
  podScope,
  type PodScope,
  podsOf,
} from '../../../engine/workloads/pods';

export interface BackupJob {
  store: BackupStore;
  host: Host;
  objects: HostObjects;
  cluster: EdgeCluster;
  /** The spec, with the version that has written the data. */
  spec: ClusterSpec;
  run: { id: string; reason: BackupReason; createdAt: string };
}

const TRIES = 3;
const DATASTORE_TIMEOUT_MS = 120_000;

export const NO_IDENTITY = 'its namespace or its identity Secret is gone';

/** The cluster has no data that can be read. Any other failure may pass, and says nothing about the data. */
export class TooBrokenError extends Error {}

/** The cluster's identity, with its rotated keys unless those are lost. Undefined if it or its namespace is gone, or going. */
export async function findIdentity(
  cluster: EdgeCluster,
  objects: HostObjects,
): Promise<Files | undefined> {
  const namespace = clusterNamespace(cluster);
  const home = await objects.find(Kinds.Namespace, { name: namespace });
  if (!isOwnNamespace(home, cluster)) {
    return undefined;
  }
  return readKeys(objects.client, namespace);
}

export async function hasReadyMember(scope: PodScope): Promise<boolean> {
  return [...(await podsOf(scope, 'datastore')).values()].some(isReady);
}

/** Waits for a ready member, since the datastore may be waking or restarting one. */
async function awaitDatastore(
  { objects, cluster }: BackupJob,
  signal: AbortSignal,
): Promise<void> {
  const scope = podScope(cluster, objects);
  const givenUpAt = Date.now() + DATASTORE_TIMEOUT_MS;
  while (!(await hasReadyMember(scope))) {
    signal.throwIfAborted();
    if (Date.now() > givenUpAt) {
      throw new TooBrokenError('no member of the datastore is ready');
    }
    await sleep(500, signal);
  }
}

async function attempt(job: BackupJob, signal: AbortSignal): Promise<Summary> {
  const { store, host, objects, cluster, spec, run } = job;
  // The backend may have died between storing the backup and recording that.
  const stored = await store
    .open(run.id, signal)
    .catch(error =>
      error instanceof UnusableBackupError ? undefined : Promise.reject(error),
    );
  if (stored) {
    return stored.summary;
  }
  const namespace = clusterNamespace(cluster);
  const identity = await findIdentity(cluster, objects);
  if (!identity) {
    throw new TooBrokenError(NO_IDENTITY);
  }
  const keysRotatedAt = cluster.status?.keysRotatedAt;
  // The copy would start on the keys in this backup.
  if (run.reason === 'Move' && isRotatedOut(identity, keysRotatedAt)) {
    throw new TooBrokenError('its rotated keys are gone');
  }
  const datastore = new Datastore(
    { host, namespace, ca: readIdentity(identity).datastoreCa, signal },
    await podsOf(podScope(cluster, objects), 'datastore'),
  );
  try {
    // The leader, after a read through the quorum, has every write that was acknowledged.
    const etcd = await datastore.member((await datastore.inspect()).leader);
    const contents = {
      spec,
      identity,
      keysRotatedAt,
      podNetwork: cluster.status?.podNetwork,
      defaultApiPort: cluster.status?.defaultApiPort,
      workerMemory: cluster.status?.workerMemory,
      retiredNodes: revocationsOf(cluster).nodes,
      lastingKeys: await lastingKeys(etcd),
      revision: Number((await etcd.status()).revision),
    };
    const draft = {
      ...run,
      cluster: cluster.metadata.name,
      clusterId: clusterId(cluster),
      owner: spec.owner,
      distribution: spec.distribution,
      version: spec.version,
    };
    return await etcd.snapshot(bytes =>
      store.save(draft, contents, bytes, signal),
    );
  } finally {
    datastore.close();
  }
}

/** Streams the datastore's snapshot to the store. Safe to repeat with one id. */
export async function takeBackup(
  job: BackupJob,
  signal: AbortSignal,
): Promise<Summary> {
  await awaitDatastore(job, signal);
  return retrying(TRIES, signal, async () => {
    const endTurn = await job.store.transfers.take(signal);
    return attempt(job, signal).finally(endTurn);
  });
}
