import {
  NO_SCHEDULE,
  type Cluster,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';

export type ScheduleKind = 'daily' | 'own' | 'never';

/** What a cluster's spec asks for. Only a cluster with a volume has a daily backup by default. */
export function scheduleOf({ backup, storage }: Cluster): ScheduleKind {
  if (!backup?.schedule) {
    return storage.ephemeral ? 'never' : 'daily';
  }
  return backup.schedule === NO_SCHEDULE ? 'never' : 'own';
}
