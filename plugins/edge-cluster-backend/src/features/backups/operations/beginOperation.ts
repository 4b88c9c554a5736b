import type { Settings } from '../../../config/readSettings';
import type { ReconcileContext } from '../../../engine/ReconcileContext';
import { safetyBackupOf } from '../../../model/backupRules';
import {
  clusterId,
  type EdgeCluster,
  ORIGIN_ANNOTATION,
  originOf,
} from '../../../model/EdgeCluster';
import {
  isArriving,
  OPERATION_REQUEST_ANNOTATION,
  pendingRequest,
  runningBackup,
  toOperation,
} from '../../../model/operations';
import type { OperationRequest, Work } from '../../../model/storedWork';
import { hashOf } from '../../../util/json';
import { STAGES } from './operationStep';

/** The operation that an object calls for, and its first stage. */
function wanted(
  cluster: EdgeCluster,
  settings: Settings,
): [OperationRequest, Work] | undefined {
  const { metadata, spec, status } = cluster;
  const isNew = !status?.operation && !status?.identityHash;
  const origin = originOf(cluster);
  if (isNew && origin && isArriving(cluster)) {
    return [origin.request, { kind: 'arrive', stage: 'Awaiting' }];
  }
  if (isNew && spec.fromBackup) {
    const id = hashOf([clusterId(cluster), metadata.uid]).slice(0, 12);
    const { id: backupId, keepIdentity } = spec.fromBackup;
    return [
      { id, type: 'Restore', startedAt: metadata.creationTimestamp, backupId },
      { kind: keepIdentity ? 'recover' : 'clone', stage: 'Staging' },
    ];
  }
  const request = runningBackup(cluster) ? undefined : pendingRequest(cluster);
  if (!request || request.type === 'Move') {
    return request && [request, { kind: 'leave', stage: 'Inviting' }];
  }
  // The start dates any new keys, which must count as later than the present ones, whatever the clocks have said.
  const earliest = Date.parse(status?.keysRotatedAt ?? '') + 1 || 0;
  const startedAt = new Date(
    Math.max(Date.parse(request.startedAt), earliest),
  ).toISOString();
  const dated = { ...request, startedAt };
  if (request.type === 'Rotation') {
    const stoppedAt = new Date().toISOString();
    return [dated, { kind: 'rotate', stage: 'Halting', stoppedAt }];
  }
  const { skipBackup } = request;
  const { planned, message } = safetyBackupOf(cluster, settings, skipBackup);
  const noBackup = planned ? undefined : message;
  return [dated, { kind: 'restore', stage: 'Staging', skipBackup, noBackup }];
}

/** Moves a request for an operation from its annotation into the status, before any step runs. */
export async function beginOperation({
  writer,
  settings,
}: ReconcileContext): Promise<void> {
  const { status } = writer.cluster;
  const [request, work] =
    (!status?.work && wanted(writer.cluster, settings)) || [];
  if (request && work) {
    await writer.checkpoint({
      work,
      operation: {
        ...toOperation(request),
        message: STAGES[work.stage].message,
      },
      operationKey: request.requestKey,
      createdAt: status?.createdAt ?? originOf(writer.cluster)?.createdAt,
    });
  }
  if (!pendingRequest(writer.cluster)) {
    await writer.removeAnnotation(OPERATION_REQUEST_ANNOTATION);
  }
  if (!writer.cluster.status?.work) {
    await writer.removeAnnotation(ORIGIN_ANNOTATION);
  }
}
