import type { Credential } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { KubeClient } from '../../../kube/KubeClient';
import { ADMIN, type Holder, type Scope } from '../../../model/accessRules';
import { type DeviceToken, revokeJoinToken } from '../../../tenant/joinTokens';
import { inParallel } from '../../../util/inParallel';
import {
  type Grant,
  isGrantExpired,
  revokeGrant,
  toKubeconfigGrant,
} from './grants';

const REVOKED_AT_ONCE = 10;

/** A grant or a join token that a person or a service holds. A deployment's short-lived grant counts as a kubeconfig. */
export interface HeldCredential extends Omit<Credential, 'cluster'> {
  holder: Holder;
  /** The role that the holder must still have in order to keep the credential. */
  scope: Scope;
}

export function heldCredentials(
  grants: Grant[],
  tokens: DeviceToken[],
): HeldCredential[] {
  const kubeconfigs = grants
    .filter(grant => grant.purpose !== 'addon' && !isGrantExpired(grant))
    .map((grant): HeldCredential => {
      const { holder, scope } = grant;
      return { ...toKubeconfigGrant(grant), kind: 'Kubeconfig', holder, scope };
    });
  const joinTokens = tokens.flatMap(({ token, holder }): HeldCredential[] => {
    const { id, createdAt, expiresAt } = token;
    const common = { id, createdAt, expiresAt, scope: ADMIN };
    return holder
      ? [{ ...common, kind: 'JoinToken', holder, issuedTo: holder.ref }]
      : [];
  });
  return [...kubeconfigs, ...joinTokens];
}

export async function revokeCredentials(
  client: KubeClient,
  credentials: Array<Pick<Credential, 'kind' | 'id'>>,
): Promise<void> {
  await inParallel(credentials, REVOKED_AT_ONCE, ({ kind, id }) =>
    (kind === 'Kubeconfig' ? revokeGrant : revokeJoinToken)(client, id),
  );
}
