import { Announcers, formatTime, notifyOwners } from '../../engine/announce';
import type { EdgeCluster } from '../../model/EdgeCluster';

/** Whether the cluster had expired when its deletion began. It avoids the deletionTimestamp, which comes from the host's clock. */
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
  const byExpiry = isDeletedByExpiry(cluster);
  await notifyOwners(announcers, cluster, {
    title: `The cluster ${cluster.metadata.name} has been deleted`,
    description: byExpiry
      ? `It expired on ${formatTime(
          String(cluster.spec.expiresAt),
        )}. ${wayBack}`
      : wayBack,
    topic: byExpiry ? 'Cluster expiry' : 'Cluster backups',
    // The notification takes the place of any warning of the expiry.
    scope: 'expiry',
    isDeleted: true,
  });
}
