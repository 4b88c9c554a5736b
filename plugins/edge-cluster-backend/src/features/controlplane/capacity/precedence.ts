// On a full host, control planes that have served come before new ones and before warm pools.
// The rule reads only clusters' statuses, so it carries on after a restart of the backend.
import { hasCondition } from '../../../kube/objects';
import { lacksRoom } from '../../../kube/scheduling';
import type { EdgeCluster } from '../../../model/EdgeCluster';

/** The condition that reports each part of a control plane. */
export const CONTROL_PLANE = {
  datastore: 'DatastoreReady',
  server: 'ServerReady',
  syncer: 'SyncerReady',
};
const RESTARTING = ['PodPending', 'PodStopping', 'PodMissing'];

/** `short`: a pod has no room. `restarting`: a pod is about to need its room again. */
export type RoomNeed = 'short' | 'restarting';

/** The room that a cluster which has served needs now. A stalled cluster needs none, or it would hold up its host for good. */
export function roomNeedOf(
  cluster: EdgeCluster | undefined,
): RoomNeed | undefined {
  if (
    !cluster?.status?.apiFirstUpAt ||
    cluster.metadata.deletionTimestamp ||
    hasCondition(cluster, 'Stalled')
  ) {
    return undefined;
  }
  const parts = cluster.status.conditions.filter(({ type }) =>
    Object.values(CONTROL_PLANE).includes(type),
  );
  const isShort = parts.some(
    ({ reason, message }) =>
      reason === 'NoRoomToRestart' ||
      (reason === 'Unschedulable' && lacksRoom(message)),
  );
  if (isShort) {
    return 'short';
  }
  return parts.some(({ reason }) => RESTARTING.includes(reason))
    ? 'restarting'
    : undefined;
}

/** The greatest need among a host's clusters. */
export function roomNeedIn(clusters: EdgeCluster[]): RoomNeed | undefined {
  const needs = clusters.map(roomNeedOf);
  return needs.includes('short') ? 'short' : needs.find(Boolean);
}

/** Whether the cluster's API has never answered, so that stopping its pods loses nothing. A restore or a move is left to finish. */
export function isNewcomer({ status }: EdgeCluster): boolean {
  return !status?.apiFirstUpAt && !status?.work;
}
