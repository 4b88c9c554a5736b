import type { Operation } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { annotationOf, API_GROUP, EdgeCluster } from './EdgeCluster';
import {
  backupRequestSchema,
  BackupRun,
  OperationRequest,
  operationRequestSchema,
} from './storedWork';

/** Each of these annotations holds a request until the controller has put it in the status. */
export const BACKUP_REQUEST_ANNOTATION = `${API_GROUP}/backup-request`;
export const OPERATION_REQUEST_ANNOTATION = `${API_GROUP}/operation-request`;

/** With the value `true`, the cluster's deletion takes no last backup. */
export const SKIP_BACKUP_ANNOTATION = `${API_GROUP}/skip-backup`;

export function skipsLastBackup({ metadata }: EdgeCluster): boolean {
  return metadata.annotations?.[SKIP_BACKUP_ANNOTATION] === 'true';
}

/** On the object that a move makes, until the switch. */
export const ARRIVING_ANNOTATION = `${API_GROUP}/arriving`;

/** Whether this is a move's copy before the switch. It is in no list, and no client can reach its API. */
export function isArriving({ metadata }: EdgeCluster): boolean {
  return metadata.annotations?.[ARRIVING_ANNOTATION] !== undefined;
}

/** Whether this is a move's source after the switch. Its servers stay stopped. */
export function hasDeparted({ status }: EdgeCluster): boolean {
  return ['Switching', 'Leaving'].includes(status?.work?.stage ?? '');
}

/** A request that the controller has yet to take up. */
export function pendingRequest(
  cluster: EdgeCluster,
): OperationRequest | undefined {
  const request = annotationOf(
    cluster,
    OPERATION_REQUEST_ANNOTATION,
    operationRequestSchema,
  );
  return request?.id === cluster.status?.operation?.id ? undefined : request;
}

export function toOperation({
  requestKey: _,
  skipBackup: __,
  ...request
}: OperationRequest): Operation {
  return { ...request, phase: 'Running', message: 'Waiting to begin.' };
}

/** The operation that is asked for, under way or last done. */
export function operationOf(cluster: EdgeCluster): Operation | undefined {
  const request = pendingRequest(cluster);
  return request ? toOperation(request) : cluster.status?.operation;
}

export function isBusy(cluster: EdgeCluster): boolean {
  return Boolean(cluster.status?.work ?? pendingRequest(cluster));
}

/** A backup that is asked for, and that the controller has yet to take up. */
export function pendingBackup(cluster: EdgeCluster): BackupRun | undefined {
  const request = annotationOf(
    cluster,
    BACKUP_REQUEST_ANNOTATION,
    backupRequestSchema,
  );
  return !request ||
    cluster.status?.backups?.runs.some(({ id }) => id === request.id)
    ? undefined
    : { ...request, reason: 'OnDemand', phase: 'Running' };
}

export function runningBackup({ status }: EdgeCluster): BackupRun | undefined {
  return status?.backups?.runs.find(({ phase }) => phase === 'Running');
}

/** The cluster's last backup runs, newest first. */
export function backupRuns(cluster: EdgeCluster): BackupRun[] {
  const pending = pendingBackup(cluster);
  const runs = cluster.status?.backups?.runs ?? [];
  return pending ? [pending, ...runs] : [...runs];
}

/** Whether the cluster has yet to get its data from this backup. */
export function needsBackup(cluster: EdgeCluster, id: string): boolean {
  const { spec, status } = cluster;
  return (
    (isBusy(cluster) && operationOf(cluster)?.backupId === id) ||
    (spec.fromBackup?.id === id && !status?.operation)
  );
}
