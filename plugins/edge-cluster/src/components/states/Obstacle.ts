import type {
  Cluster,
  ClusterStatus,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { isDenied, type Failure, type FailureKind } from '../../api/Failure';
import type { Polled } from '../../hooks/usePolled';

export type ObstacleKind =
  | Exclude<FailureKind, 'invalid' | 'conflict'>
  | 'apiDown'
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
  if (kind === 'conflict') {
    return { kind: 'apiDown', message };
  }
  return { kind: kind === 'invalid' ? 'unexpected' : kind, message };
}

/** The phase as an obstacle, if the cluster has no API to read in that phase. */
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

/** An obstacle while the cluster sleeps or goes to sleep, and until it is known whether it does. */
export function sleepObstacle(cluster: Polled<Cluster>): Obstacle | undefined {
  const { value, failure } = cluster;
  if (!value) {
    return failure ? undefined : { kind: 'loading' };
  }
  if (!value.sleeping) {
    return undefined;
  }
  if (failure) {
    // The cluster may have woken since the last answer.
    return obstacleOf(failure);
  }
  const { phase, message } = value.status;
  if (phase === 'Deleting') {
    return { kind: 'deleting', message };
  }
  // The message of the Sleeping phase would only repeat the title and the hint.
  return {
    kind: 'asleep',
    message: phase === 'Sleeping' ? undefined : message,
  };
}

/** A 409 says only that the API is not up, so the cause comes from the cluster's status. */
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

/** Why content from inside a cluster cannot be shown, or undefined if it can. */
export function findObstacle(
  cluster: Polled<Cluster>,
  content: Polled<unknown>,
): Obstacle | undefined {
  const final = [content.failure, cluster.failure].find(
    failure => isDenied(failure) || failure?.kind === 'gone',
  );
  if (final) {
    return obstacleOf(final);
  }
  const blocked = cluster.value && phaseObstacle(cluster.value.status);
  if (blocked) {
    // If the cluster can no longer be read, its last known phase may be over.
    return cluster.failure ? obstacleOf(cluster.failure) : blocked;
  }
  if (content.value !== undefined) {
    return undefined;
  }
  return content.failure?.kind === 'conflict'
    ? explainApiDown(content.failure, cluster.value?.status)
    : obstacleOf(content.failure);
}
