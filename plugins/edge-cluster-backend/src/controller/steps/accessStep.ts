import { recordChange } from '../../hosts/changeEvents';
import { ADMIN, Holder, keepsAccess, Scope } from '../../model/accessRules';
import { hasExpired, listGrants, revokeGrants } from '../../tenant/grants';
import { listJoinTokens, revokeJoinToken } from '../../tenant/joinTokens';
import { DONE, finding, Step, StepContext, waiting } from '../Step';

const TASK = 'access';
// Under the resync's five minutes, so that each resync clears what has expired.
const SWEEP_EVERY_MS = 4 * 60_000;
// A tenant's admins can write any number of these, and must not hold a run for long.
const MOST_AT_ONCE = 100;
const ACTOR = 'edge-cluster';

async function reportRevoked(
  { auditor, host, cluster, plan }: StepContext,
  revoked: string[],
): Promise<void> {
  const did = `revoked what was issued to those who lost access: ${revoked.join(
    ', ',
  )}`;
  const event = await auditor.createEvent({
    eventId: 'revoke-lost-access',
    severityLevel: 'high',
    meta: { caller: ACTOR, cluster: plan.name, clusterId: plan.id },
  });
  await event.success({ meta: { change: did } });
  await recordChange(host, cluster, ACTOR, { reason: 'AccessRevoked', did });
}

/** Returns whether nothing is left to revoke. */
async function sweep(context: StepContext): Promise<boolean> {
  const { plan, settings, host, cluster } = context;
  const tenant = finding(context, 'tenant');
  const [grants, tokens] = await Promise.all([
    listGrants(tenant),
    listJoinTokens(tenant),
  ]);
  const hasLost = (holder: Holder, scope: Scope): boolean =>
    !keepsAccess(holder, scope, plan.spec, settings);
  const lostGrants = grants.filter(
    grant =>
      grant.purpose !== 'addon' &&
      !hasExpired(grant) &&
      hasLost(grant.holder, grant.scope),
  );
  const lostTokens = tokens.filter(({ holder }) => hasLost(holder, ADMIN));

  if (lostGrants.length + lostTokens.length > 0) {
    // Under a newer spec these may be newcomers' credentials. That spec gets a run of its own.
    const current = await host.fetch(plan.name);
    if (current?.metadata.generation !== cluster.metadata.generation) {
      return false;
    }
    const someGrants = lostGrants.slice(0, MOST_AT_ONCE);
    const someTokens = lostTokens.slice(0, MOST_AT_ONCE);
    await revokeGrants(tenant, someGrants);
    for (const { token } of someTokens) {
      await revokeJoinToken(tenant, token.id);
    }
    await reportRevoked(context, [
      ...someGrants.map(({ id, holder }) => `grant ${id} of ${holder.ref}`),
      ...someTokens.map(
        ({ token, holder }) => `join token ${token.id} of ${holder.ref}`,
      ),
    ]);
  }
  await revokeGrants(tenant, grants.filter(hasExpired).slice(0, MOST_AT_ONCE));
  return Math.max(lostGrants.length, lostTokens.length) <= MOST_AT_ONCE;
}

/** Revokes the credentials of those who have lost access, and clears away those that have expired. */
export const accessStep: Step = {
  condition: 'AccessEnforced',
  needs: ['ServerReady'],
  async run(context) {
    const { memory, cluster } = context;
    const isClean = await memory.unlessDone(
      TASK,
      cluster.metadata.generation,
      () => sweep(context),
      SWEEP_EVERY_MS,
    );
    if (isClean) {
      return DONE;
    }
    memory.forget(TASK);
    return {
      ...waiting(
        'Revoking',
        'Revoking the credentials of those who lost access.',
      ),
      planned: true,
      recheckInMs: 1_000,
    };
  },
};
