import type { AuditorService } from '@backstage/backend-plugin-api';
import type { ClusterSpec } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { Settings } from '../config/readSettings';
import type { Host } from '../hosts/Host';
import type { KubeClient } from '../kube/KubeClient';
import { ADMIN, Holder, keepsAccess, Scope } from '../model/accessRules';
import type { EdgeCluster } from '../model/EdgeCluster';
import { Grant, hasExpired, listGrants, revokeGrants } from '../tenant/grants';
import { listJoinTokens, revokeJoinToken } from '../tenant/joinTokens';
import { audited } from './announce';

export interface Sweep {
  auditor: AuditorService;
  settings: Settings;
  host: Host;
  cluster: EdgeCluster;
  spec: ClusterSpec;
  tenant: KubeClient;
}

// A tenant's admins can write any number of these, and must not hold a run for long.
const MOST_AT_ONCE = 100;

async function revoke(
  { auditor, host, cluster, tenant }: Sweep,
  grants: Grant[],
  tokens: Awaited<ReturnType<typeof listJoinTokens>>,
): Promise<void> {
  const names = [
    ...grants.map(({ id, holder }) => `grant ${id} of ${holder.ref}`),
    ...tokens.map(
      ({ token, holder }) => `join token ${token.id} of ${holder.ref}`,
    ),
  ];
  const did = `revoked what was issued to those who lost access: ${names.join(
    ', ',
  )}`;
  await audited(
    { auditor, host },
    cluster,
    { eventId: 'revoke-lost-access', reason: 'AccessRevoked', did },
    async () => {
      await revokeGrants(tenant, grants);
      for (const { token } of tokens) {
        await revokeJoinToken(tenant, token.id);
      }
    },
  );
}

/** Revokes the credentials of those who have lost access, and clears away expired ones. Returns whether that is all done. */
export async function sweepAccess(sweep: Sweep): Promise<boolean> {
  const { settings, host, cluster, spec, tenant } = sweep;
  const [grants, tokens] = await Promise.all([
    listGrants(tenant),
    listJoinTokens(tenant),
  ]);
  const hasLost = (holder: Holder, scope: Scope): boolean =>
    !keepsAccess(holder, scope, spec, settings);
  const lostGrants = grants.filter(
    grant =>
      grant.purpose !== 'addon' &&
      !hasExpired(grant) &&
      hasLost(grant.holder, grant.scope),
  );
  const lostTokens = tokens.filter(({ holder }) => hasLost(holder, ADMIN));

  if (lostGrants.length + lostTokens.length > 0) {
    // Under a newer spec these may be newcomers' credentials. That spec gets a run of its own.
    const current = await host.fetch(cluster.metadata.name);
    if (current?.metadata.generation !== cluster.metadata.generation) {
      return false;
    }
    await revoke(
      sweep,
      lostGrants.slice(0, MOST_AT_ONCE),
      lostTokens.slice(0, MOST_AT_ONCE),
    );
  }
  await revokeGrants(tenant, grants.filter(hasExpired).slice(0, MOST_AT_ONCE));
  return Math.max(lostGrants.length, lostTokens.length) <= MOST_AT_ONCE;
}
