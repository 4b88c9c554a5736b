import { ConflictError, InputError } from '@backstage/errors';
import { Kinds } from '../kube/objects';
import { accessBasis, Scope } from '../model/accessRules';
import { GrantTerms, revokeGrant } from '../tenant/grants';
import { IssuedGrant, issueGrant } from '../tenant/issueGrant';
import { ensureTeamNamespace } from '../tenant/namespaces';
import type { Inside } from './TenantAccess';

/**
 * Takes back a new credential if the owner or the access list has changed since the caller was let in:
 * the controller may have looked for lost access before it existed.
 */
export async function confirmAccess(
  { host, object, cluster }: Inside,
  takeBack: () => Promise<unknown>,
): Promise<void> {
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
  } catch (error) {
    await takeBack();
    throw error;
  }
}

/** A role can be bound only in a namespace that exists. Those that the access list names are made. */
async function prepareNamespaces(
  { client, cluster }: Inside,
  { namespaces = [] }: Scope,
): Promise<void> {
  const listed = (cluster.access ?? []).flatMap(
    entry => entry.namespaces ?? [],
  );
  for (const name of namespaces) {
    if (listed.includes(name)) {
      await ensureTeamNamespace(client, name);
    } else if (!(await client.get(Kinds.Namespace, { name }))) {
      throw new InputError(
        `The cluster "${cluster.name}" has no namespace ${name}`,
      );
    }
  }
}

/** A token of the caller's own in the tenant. */
export async function grantToCaller(
  inside: Inside,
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
  await confirmAccess(inside, () => revokeGrant(client, grant.id));
  return grant;
}
