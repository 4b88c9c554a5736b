import { toError } from '@backstage/errors';
import type { Reason } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { isRbacDenial } from '../kube/errors';
import { isKubeError } from '../kube/KubeApiError';
import { errorMessage } from '../util/errorMessage';

export interface Done {
  outcome: 'done';
  /** When to reconcile again, for a change that no watch announces. */
  recheckInMs?: number;
}

/** Why a part of a cluster is not ready. A wait may pass by itself, and a stall needs a person. */
export interface NotReady extends Omit<Done, 'outcome'> {
  outcome: 'waiting' | 'stalled';
  reason: Reason;
  /** The cause, in words that a user can act on. */
  message: string;
  /** How long the wait may last before the cluster counts as stalled. */
  stallAfterMs: number;
  /** The wait belongs to a change that the controller began, so the cluster is Updating and not Degraded. */
  planned?: boolean;
  /** The part does its job meanwhile, so the steps that need it may run. */
  usable?: boolean;
  /** What was thrown. It is logged, and the reconcile is retried with back-off. */
  error?: Error;
}

export type Result = Done | NotReady;

export const DONE: Done = { outcome: 'done' };

/** For what may well take a while: a load balancer, a new node, an image pull. */
export const LONG_STALL_MS = 10 * 60_000;
/** For what hardly ever passes by itself. */
export const SHORT_STALL_MS = 20_000;

export function waiting(
  reason: Reason,
  message: string,
  stallAfterMs: number = LONG_STALL_MS,
): NotReady {
  return { outcome: 'waiting', reason, message, stallAfterMs };
}

/** A wait that belongs to a change which the controller began. */
export function changing(reason: Reason, message: string): NotReady {
  return { ...waiting(reason, message), planned: true };
}

export function stalled(reason: Reason, message: string): NotReady {
  return { outcome: 'stalled', reason, message, stallAfterMs: 0 };
}

/** Turns a throw into a result. */
export function resultOfError(thrown: unknown): NotReady {
  const error = toError(thrown);
  if (isRbacDenial(error)) {
    const message = `The backend lacks an RBAC permission on the host (see deploy/rbac.yaml): ${error.message}`;
    return { ...stalled('MissingPermission', message), error };
  }
  const message = `Retrying after an error: ${errorMessage(error)}`;
  const isRefused = isKubeError(error, 400, 403, 422);
  return {
    ...waiting('Error', message, isRefused ? SHORT_STALL_MS : LONG_STALL_MS),
    error,
  };
}

export function isNotReady(result: Result | undefined): result is NotReady {
  return result !== undefined && result.outcome !== 'done';
}

export function isUsable(result: Result | undefined): boolean {
  return result?.outcome === 'done' || Boolean(result?.usable);
}

/** The earliest of these delays. Infinity if there is none. */
export function soonest(...delays: Array<number | undefined>): number {
  return Math.min(...delays.map(ms => ms ?? Infinity));
}
