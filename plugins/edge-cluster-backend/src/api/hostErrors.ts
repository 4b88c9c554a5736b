import { ConflictError, InputError } from '@backstage/errors';
import type { Host } from '../hosts/Host';
import { isKubeError } from '../kube/KubeApiError';
import { errorMessage, stackOf } from '../util/errorMessage';
import { unavailable } from '../util/httpErrors';

function hostUnavailable(host: Host, cause: unknown): Error {
  return unavailable(
    `The host "${host.name}" cannot be used: ${errorMessage(cause)}`,
    cause,
  );
}

/** Throws a 503 while the host's clusters cannot be listed. */
export function assertAvailable(host: Host): void {
  if (host.clusters.error) {
    throw hostUnavailable(host, host.clusters.error);
  }
}

/** Turns the failure of a call to a host into an answer: 400 for a spec that the CRD refuses, and otherwise 503. Our own refusals and bugs pass through. */
export function onHost<T>(host: Host, call: Promise<T>): Promise<T> {
  return call.catch(error => {
    const isBug = stackOf(error).stack && !host.clusters.error;
    if (isBug || error instanceof ConflictError) {
      throw error;
    }
    throw isKubeError(error, 422)
      ? new InputError(`Invalid cluster. ${error.message}`)
      : hostUnavailable(host, error);
  });
}
