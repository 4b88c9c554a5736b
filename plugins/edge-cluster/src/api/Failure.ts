import { isError, type ResponseError } from '@backstage/errors';
import {
  lossesOf,
  type Loss,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';

export type FailureKind =
  | 'invalid'
  | 'signedOut'
  | 'forbidden'
  | 'gone'
  | 'conflict'
  | 'restarting'
  | 'unreachable'
  | 'unexpected';

/** Why a request failed, in the terms that the views tell apart. */
export interface Failure {
  kind: FailureKind;
  message: string;
  /** What the write would destroy. The backend refuses the write until the user accepts these losses. */
  losses?: Loss[];
  /** The cluster has changed since the write's `ifMatch` was read. */
  outdated?: boolean;
}

const KIND_BY_STATUS: Partial<Record<number, FailureKind>> = {
  400: 'invalid',
  401: 'signedOut',
  403: 'forbidden',
  409: 'conflict',
  502: 'unreachable',
  503: 'unreachable',
  504: 'unreachable',
};

function isResponseError(error: unknown): error is ResponseError {
  return isError(error) && error.name === 'ResponseError';
}

export function toFailure(error: unknown): Failure {
  if (!isResponseError(error)) {
    const message = isError(error) ? error.message : String(error);
    return { kind: 'unreachable', message };
  }
  // A backend that lacks the plugin answers 404 too, but with no error in the body.
  const gone = error.statusCode === 404 && error.cause.name === 'NotFoundError';
  return {
    kind: gone ? 'gone' : KIND_BY_STATUS[error.statusCode] ?? 'unexpected',
    message: error.cause.message,
    losses: lossesOf(error),
    outdated: error.statusCode === 412,
  };
}

/** Whether the backend refused the user, in which case a retry is pointless. */
export function isDenied(failure?: Failure): boolean {
  return failure?.kind === 'signedOut' || failure?.kind === 'forbidden';
}
