import type {
  Cluster,
  ClusterStatus,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { isDenied, type Failure, type FailureKind } from '../../api/Failure';
import type { Polled } from '../../hooks/usePolled';

export type ObstacleKind =
  | Exclude<FailureKind, 'invalid'>
  | 'loading'
  | 'provisioning'
  | 'asleep'
  | 'failed'
  | 'deleting';

/** What keeps a view from showing its content. */
export interface Obstacle {
  kind: ObstacleKind;
  message?: string;
}

export function obstacleOf(failure: Failure | undefined): Obstacle {
  if (!failure) {
    return { kind: 'loading' };
  }
  const { kind, message } = failure;
  return { kind: kind === 'invalid' ? 'unexpected' : kind, message };
}

/** The phase as an obstacle, if it rules out any look inside the cluster. */
function phaseObstacle(status: ClusterStatus): Obstacle | undefined {
  const { phase, message, apiFirstUpAt } = status;
  if (phase === 'Deleting') {
    return { kind: 'deleting', message };
  }
  if (phase === 'Failed' && !apiFirstUpAt) {
    return { kind: 'failed', message };
  }
  if (phase === 'Provisioning' && !apiFirstUpAt) {
    return { kind: 'provisioning', message };
  }
  return undefined;
}

/** Rules out asking the cluster anything: it is to sleep, or that is not known yet. */
export function sleepObstacle(cluster: Polled<Cluster>): Obstacle | undefined {
  const { value, failure } = cluster;
  if (!value) {
    return failure ? undefined : { kind: 'loading' };
  }
  if (!value.sleeping) {
    return undefined;
  }
  if (failure) {
    // It may have woken since.
    return obstacleOf(failure);
  }
  const { phase, message } = value.status;
  if (phase === 'Deleting') {
    return { kind: 'deleting', message };
  }
  // Once it has settled, the message says no more than the title and the hint.
  return {
    kind: 'asleep',
    message: phase === 'Sleeping' ? undefined : message,
  };
}

/** A 409 says only that the API is not up. The status knows why. */
function explainApiDown(
  failure: Failure,
  status: ClusterStatus | undefined,
): Obstacle {
  const message = status?.message || failure.message;
  switch (status?.phase) {
    case 'Failed':
      return { kind: 'failed', message };
    // A status that still says Ready, or none at all, adds nothing to the 409.
    case undefined:
    case 'Ready':
    case 'Provisioning':
      return { kind: 'provisioning', message };
    default:
      return { kind: 'apiDown', message };
  }
}

/** Weighs a cluster's status and a request for something inside it. Undefined means "show it". */
export function findObstacle(
  cluster: Polled<Cluster>,
  content: Polled<unknown>,
): Obstacle | undefined {
  const final = [content.failure, cluster.failure].find(
    failure => failure && (isDenied(failure) || failure.kind === 'gone'),
  );
  if (final) {
    return obstacleOf(final);
  }
  const blocked = cluster.value && phaseObstacle(cluster.value.status);
  if (blocked) {
    // A phase that can no longer be read may have passed.
    return cluster.failure ? obstacleOf(cluster.failure) : blocked;
  }
  if (content.value !== undefined) {
    return undefined;
  }
  return content.failure?.kind === 'apiDown'
    ? explainApiDown(content.failure, cluster.value?.status)
    : obstacleOf(content.failure);
}
