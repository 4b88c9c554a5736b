import { SHARED_NODE } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { ClusterPlan } from '../../../distributions/Distribution';
import type { Files } from '../../../kube/secrets';
import { podName } from '../../../model/names';
import { mostWorkers } from '../../../model/specRules';
import {
  isRotatedOut,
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

/** A backup's identity, with the keys of its cluster's last rotation from a later backup if need be. Undefined if no backup has those keys. */
export async function identityAfterRotation(
  store: BackupStore,
  { summary, contents: { identity } }: OpenBackup,
  signal: AbortSignal,
): Promise<Files | undefined> {
  const { rotatedAt, backupId } = await store.lastRotation(
    summary.clusterId,
    signal,
  );
  if (!isRotatedOut(identity, rotatedAt)) {
    return identity;
  }
  const later = backupId ? await store.open(backupId, signal) : undefined;
  return (
    later && withRotatedKeys(identity, rotatedKeysOf(later.contents.identity))
  );
}
