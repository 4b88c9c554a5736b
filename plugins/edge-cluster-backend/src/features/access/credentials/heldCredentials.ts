import type { Credential } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { KubeClient } from '../../../kube/KubeClient';
import { ADMIN, type Holder, type Scope } from '../../../model/accessRules';
import { hasExpired, revokeGrant, type Grant } from './grants';
import { revokeJoinToken, type DeviceToken } from '../../../tenant/joinTokens';

const REVOKED_AT_ONCE = 10;

/** A grant or a join token that a person or a service holds. A deployment's short-lived grant counts as a kubeconfig. */
export interface HeldCredential extends Omit<Credential, 'cluster'> {
  holder: Holder;
  /** What its holder must have in order to keep it. */
  scope: Scope;
}

export function heldCredentials(
  grants: Grant[],
  tokens: DeviceToken[],
): HeldCredential[] {
  return [
    ...grants
      .filter(grant => grant.purpose !== 'addon' && !hasExpired(grant))
      .map(
        ({ id, holder, scope, createdAt, expiresAt }): HeldCredential => ({
          ...{ id, holder, scope, createdAt, expiresAt },
          ...scope,
          kind: 'Kubeconfig',
          issuedTo: holder.ref,
        }),
      ),
    ...tokens.flatMap(
      ({ token: { id, createdAt, expiresAt }, holder }): HeldCredential[] =>
        holder
          ? [
              {
                ...{ id, holder, createdAt, expiresAt },
                scope: ADMIN,
                kind: 'JoinToken',
                issuedTo: holder.ref,
              },
            ]
          : [],
    ),
  ];
}

export async function revokeCredentials(
  client: KubeClient,
  credentials: Array<Pick<Credential, 'kind' | 'id'>>,
): Promise<void> {
  for (let start = 0; start < credentials.length; start += REVOKED_AT_ONCE) {
    await Promise.all(
      credentials
        .slice(start, start + REVOKED_AT_ONCE)
        .map(({ kind, id }) =>
          (kind === 'Kubeconfig' ? revokeGrant : revokeJoinToken)(client, id),
        ),
    );
  }
}
