import type { EdgeCluster } from '../../model/EdgeCluster';
import { Announcers, notifyOwners } from '../../engine/announce';

/** Whether the cluster had expired when its deletion began. The deletionTimestamp is by the host's clock, which may differ. */
export function isDeletedByExpiry({ spec, status }: EdgeCluster): boolean {
  const since = Date.parse(status?.backups?.deletion?.since ?? '');
  return Date.parse(spec.expiresAt ?? '') <= (since || Date.now());
}

/** `wayBack` says how the cluster can be brought back, or why it has no last backup. */
export async function tellOfDeletion(
  announcers: Announcers,
  cluster: EdgeCluster,
  wayBack: string,
): Promise<void> {
  const hasExpired = isDeletedByExpiry(cluster);
  await notifyOwners(announcers, cluster, {
    title: `The cluster ${cluster.metadata.name} has been deleted`,
    description: hasExpired
      ? `It expired at ${cluster.spec.expiresAt}. ${wayBack}`
      : wayBack,
    topic: hasExpired ? 'Cluster expiry' : 'Cluster backups',
    scope: 'deleted',
    isDeleted: true,
  });
}
