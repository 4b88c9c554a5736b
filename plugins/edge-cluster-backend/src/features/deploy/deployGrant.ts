import { ConflictError } from '@backstage/errors';
import type { TenantSession } from '../../api/TenantAccess';
import { namesWebhook } from '../../kube/errors';
import type { Scope } from '../../model/accessRules';
import { grantToCaller, IssuedGrant } from '../access';

/** Turns a write that a tenant's webhook has refused or failed into a 409, because the cluster itself did answer. Other errors are returned unchanged. */
export function blameWebhook(error: unknown): unknown {
  return namesWebhook(error)
    ? new ConflictError(
        `A webhook in the cluster has kept a write out: ${error.message}`,
      )
    : error;
}

/** Issues the caller's short-lived token for one deployment. */
export function grantToDeploy(
  session: TenantSession,
  scope: Scope,
  lifeSeconds: number,
): Promise<IssuedGrant> {
  return grantToCaller(
    session,
    { scope, purpose: 'deploy' },
    lifeSeconds,
  ).catch(error => Promise.reject(blameWebhook(error)));
}
