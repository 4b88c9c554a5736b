import { SHARED_NODE } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { ClusterPlan } from '../../../distributions/Distribution';
import { ENROLMENT } from '../../../distributions/enrolment';
import { readKeys } from '../../../hosts/readKeys';
import type { KubeClient } from '../../../kube/KubeClient';
import type { Files } from '../../../kube/secrets';
import { clusterNamespace, type EdgeCluster } from '../../../model/EdgeCluster';
import { podName } from '../../../model/names';
import { mostWorkers } from '../../../model/specRules';
import {
  isRotatedOut,
  lastRotation,
  rotatedKeysOf,
  withRotatedKeys,
} from '../../../pki/rotatedKeys';
import type { StageContext } from '../operations/Stage';
import type { BackupStore, OpenBackup } from '../store/BackupStore';

/** Whether the cluster's present keys are those that the running operation has made. */
export function hasMadeKeys({ status, operation }: StageContext): boolean {
  return status.keysRotatedAt === operation.startedAt;
}

/** The Nodes that get new credentials from the backend. Every other Node counts as a device, whatever its labels say. */
export function ownNodes({ spec }: ClusterPlan): string[] {
  return spec.workers.shared
    ? [SHARED_NODE]
    : Array.from({ length: mostWorkers(spec) }, (_, n) => podName('worker', n));
}

/** Whether the backup's node passwords are from before this rotation, and so are deleted. Any join token could then claim its Nodes. */
export function losesPasswords(
  { contents: { spec, identity } }: OpenBackup,
  rotatedAt?: string,
): boolean {
  return (
    ENROLMENT[spec.distribution] === 'nodePassword' &&
    isRotatedOut(identity, rotatedAt)
  );
}

/**
 * A backup's identity, with the keys of its cluster's last rotation from a later backup if need be. Undefined if no
 * backup has those keys. `knownRotation` is one that the store may not have heard of.
 */
export async function identityAfterRotation(
  store: BackupStore,
  { summary, contents: { identity } }: OpenBackup,
  signal: AbortSignal,
  knownRotation?: string,
): Promise<Files | undefined> {
  const stored = await store.lastRotation(summary.clusterId, signal);
  const rotatedAt = lastRotation(stored.rotatedAt, knownRotation);
  if (!isRotatedOut(identity, rotatedAt)) {
    return identity;
  }
  const later = stored.backupId
    ? await store.open(stored.backupId, signal)
    : undefined;
  return later && !isRotatedOut(later.contents.identity, rotatedAt)
    ? withRotatedKeys(identity, rotatedKeysOf(later.contents.identity))
    : undefined;
}

/** The same for a restore in place, which looks for the keys on the host first. */
export async function identityInPlace(
  store: BackupStore,
  backup: OpenBackup,
  signal: AbortSignal,
  { client, cluster }: { client: KubeClient; cluster: EdgeCluster },
): Promise<Files | undefined> {
  const { identity } = backup.contents;
  const rotatedAt = cluster.status?.keysRotatedAt;
  if (!isRotatedOut(identity, rotatedAt)) {
    return identity;
  }
  const own = await readKeys(client, clusterNamespace(cluster), identity);
  return own && !isRotatedOut(own, rotatedAt)
    ? withRotatedKeys(identity, rotatedKeysOf(own))
    : identityAfterRotation(store, backup, signal, rotatedAt);
}
