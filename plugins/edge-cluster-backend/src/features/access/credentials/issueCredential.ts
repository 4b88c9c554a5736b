import { ConflictError, InputError } from '@backstage/errors';
import type { Credential } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { Kinds } from '../../../kube/objects';
import { accessBasis, Scope } from '../../../model/accessRules';
import { revocationsOf, selects } from '../../../model/revocations';
import { GrantTerms, revokeGrant } from './grants';
import { IssuedGrant, issueGrant } from './issueGrant';
import { ensureTeamNamespace, restrictPods } from './namespaces';
import { requestSweep } from '../requestSweep';
import type { TenantSession } from '../../../api/TenantAccess';

/**
 * Takes back a new credential if the owner or the access list has changed since the caller was let in:
 * the controller may have looked for lost access before it existed.
 */
export async function confirmAccess(
  inside: TenantSession,
  issued: Pick<Credential, 'kind' | 'id'>,
  takeBack: () => Promise<unknown>,
): Promise<void> {
  const { host, object, cluster, standing } = inside;
  try {
    const current = await host.fetch(cluster.name);
    if (
      current?.metadata.uid !== object.metadata.uid ||
      accessBasis(current.spec) !== accessBasis(object.spec)
    ) {
      throw new ConflictError(
        `The owner or access list of "${cluster.name}" has just changed. Try again.`,
      );
    }
    const credential = { ...issued, issuedTo: standing.holder.ref };
    if (
      revocationsOf(current).credentials.some(filter =>
        selects(filter, credential),
      )
    ) {
      throw new ConflictError(
        `A revocation in "${cluster.name}" is being carried out. Try again in a moment.`,
      );
    }
  } catch (error) {
    await takeBack();
    throw error;
  }
}

/** A role can be bound only in a namespace that exists. Those that the access list names are made. */
async function prepareNamespaces(
  { client: tenant, cluster }: TenantSession,
  { role, namespaces = [] }: Scope,
): Promise<void> {
  const client = tenant.unrefused();
  const listed = (cluster.access ?? []).flatMap(
    entry => entry.namespaces ?? [],
  );
  for (const name of namespaces) {
    const namespace = listed.includes(name)
      ? await ensureTeamNamespace(client, name)
      : await client.get(Kinds.Namespace, { name });
    if (!namespace) {
      throw new InputError(
        `The cluster "${cluster.name}" has no namespace ${name}`,
      );
    }
    if (role === 'edit') {
      await restrictPods(client, namespace);
    }
  }
}

/** A token of the caller's own in the tenant. */
export async function grantToCaller(
  inside: TenantSession,
  { scope, purpose }: Omit<GrantTerms, 'holder'>,
  lifeSeconds: number,
): Promise<IssuedGrant> {
  const { client, standing } = inside;
  await prepareNamespaces(inside, scope);
  const grant = await issueGrant(
    client,
    { holder: standing.holder, scope, purpose },
    lifeSeconds,
  );
  await confirmAccess(inside, { kind: 'Kubeconfig', id: grant.id }, () =>
    revokeGrant(client, grant.id),
  );
  // The controller then watches over its namespaces and its holder's groups.
  if (
    purpose === 'kubeconfig' &&
    (scope.namespaces || standing.holder.memberships)
  ) {
    requestSweep(inside);
  }
  return grant;
}
