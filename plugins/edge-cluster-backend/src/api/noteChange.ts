import { Change, recordChange } from '../hosts/changeEvents';
import type { Caller } from './authorization/Caller';
import type { FoundCluster } from './ClusterDirectory';

/** Records a change in the cluster's history and in the request's audit event. */
export function noteChange(
  caller: Caller,
  { host, object, cluster }: FoundCluster,
  change: Change,
): Promise<void> {
  Object.assign(caller.auditNotes, {
    clusterId: cluster.id,
    change: change.did,
  });
  return recordChange(host, object, caller.ref, change);
}
