import type { ClusterStatus } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { z } from 'zod';
import { annotationOf, API_GROUP, type EdgeCluster } from './EdgeCluster';

type LastBackup = ClusterStatus['lastBackup'];

/** Written by the request that deletes a cluster's newest backup, because only the controller writes the status. */
const ANNOTATION = `${API_GROUP}/deleted-last-backup`;

const correctionSchema = z.object({
  /** The id in `status.lastBackup`. The correction ends when a new backup replaces that id. */
  id: z.string(),
  instead: z.object({ id: z.string(), completedAt: z.string() }).optional(),
});

/** The cluster's newest backup that has not been deleted. */
export function lastBackupOf(cluster: EdgeCluster): LastBackup {
  const recorded = cluster.status?.lastBackup;
  const correction = annotationOf(cluster, ANNOTATION, correctionSchema);
  return correction && correction.id === recorded?.id
    ? correction.instead
    : recorded;
}

export function lastBackupAnnotation(
  { status }: EdgeCluster,
  instead: LastBackup,
): Record<string, string> {
  return {
    [ANNOTATION]: JSON.stringify({ id: status?.lastBackup?.id, instead }),
  };
}
