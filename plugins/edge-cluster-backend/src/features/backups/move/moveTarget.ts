import { type NotReady, stalled, waiting } from '../../../engine/results';
import { Host } from '../../../hosts/Host';
import { hasCondition } from '../../../kube/objects';
import {
  clusterId,
  createdAtOf,
  type EdgeCluster,
  ORIGIN_ANNOTATION,
  originOf,
} from '../../../model/EdgeCluster';
import { hasDeparted, isArriving } from '../../../model/operations';
import type { Origin } from '../../../model/storedWork';
import { errorMessage } from '../../../util/errorMessage';
import type { StageContext, StageResult } from '../operations/Stage';

/** No watch of one host announces a change on the other. */
export const OTHER_HOST_RECHECK_MS = 500;
const HOST_STALL_MS = 60_000;

export interface Target {
  target: Host;
  /** The object that this move has made on the target host, if it exists. */
  copy?: EdgeCluster;
}

export function polling(wait: NotReady): NotReady {
  return { ...wait, recheckInMs: OTHER_HOST_RECHECK_MS };
}

/** Whether an object of the cluster's name on the target host is the copy that this move has made. */
function isCopy(
  object: EdgeCluster,
  { cluster, plan, operation }: StageContext,
): boolean {
  // After the switch, the copy may have begun an operation of its own.
  const isSwitched = hasDeparted(cluster) && !isArriving(object);
  const operationId =
    originOf(object)?.request.id ?? object.status?.operation?.id;
  return (
    clusterId(object) === plan.id &&
    (isSwitched || operationId === operation.id)
  );
}

/** Runs `use` on the target as it is now. It reads past the cache, since what the source does next cannot be undone. */
export async function withTarget(
  context: StageContext,
  use: (target: Target) => Promise<StageResult>,
): Promise<StageResult> {
  const { hosts, operation, plan, signal } = context;
  try {
    const target = hosts.get(String(operation.host));
    if (!target) {
      throw new Error('it is no longer in the config');
    }
    const object = await target.fetch(plan.name);
    signal.throwIfAborted();
    return await use({
      target,
      copy: object && isCopy(object, context) ? object : undefined,
    });
  } catch (error) {
    const message = `The host "${
      operation.host
    }" cannot be used: ${errorMessage(error)}`;
    return {
      ...waiting('TargetUnavailable', message, HOST_STALL_MS),
      recheckInMs: 2_000,
    };
  }
}

/** Shows what the copy is doing as a wait of the source. */
export function targetProgress(
  { target, copy }: Target,
  stallAfterMs: number,
): NotReady {
  const there = `On the host "${target.name}":`;
  if (!copy || copy.metadata.deletionTimestamp) {
    return stalled('TargetDeleted', `${there} the new copy has been deleted.`);
  }
  const message = `${there} ${
    copy.status?.message || 'waiting for its controller.'
  }`;
  return hasCondition(copy, 'Stalled')
    ? stalled('TargetStalled', message)
    : polling(waiting('TargetPreparing', message, stallAfterMs));
}

/** The annotation through which the source tells the copy what it is, and later which backup to restore. */
export function originAnnotation({
  cluster,
  plan,
  host,
  status,
  config,
  operation,
  work,
}: StageContext): Record<string, string> {
  const { id, type, startedAt, backupId } = operation;
  const origin: Origin = {
    clusterId: plan.id,
    createdAt: createdAtOf(cluster),
    host: host.name,
    uid: cluster.metadata.uid,
    endpoint: status.endpoint,
    defaultApiPort: status.defaultApiPort,
    distributions: config.distributions,
    stoppedAt: work.stoppedAt,
    request: {
      id,
      type,
      startedAt,
      backupId,
      host: operation.host,
      requestKey: status.operationKey,
    },
  };
  return { [ORIGIN_ANNOTATION]: JSON.stringify(origin) };
}
