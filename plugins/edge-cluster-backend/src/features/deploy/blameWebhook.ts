import { ConflictError } from '@backstage/errors';
import { KubeApiError } from '../../kube/KubeApiError';

/** Makes a 409 of a write that a tenant's webhook has refused or failed, since the cluster itself did answer. Other errors stay as they are. */
export function blameWebhook(error: unknown): unknown {
  return error instanceof KubeApiError && /webhook "/.test(error.message)
    ? new ConflictError(
        `A webhook in the cluster has kept a write out: ${error.message}`,
      )
    : error;
}
