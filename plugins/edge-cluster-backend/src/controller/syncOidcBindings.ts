import { isSystemNamespace } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { OIDC_BINDING_LABEL } from '../distributions/common/oidc';
import { converge } from '../kube/converge';
import type { KubeClient } from '../kube/KubeClient';
import { Kinds, Manifest, ObjectName } from '../kube/objects';
import { ensureTeamNamespace } from '../tenant/namespaces';

function keyOf({ namespace = '', name }: ObjectName): string {
  return `${namespace}/${name}`;
}

/** Makes a missing namespace, unless it is for the system to make. One that is being deleted takes nothing new. */
async function prepareNamespace(
  tenant: KubeClient,
  name: string,
): Promise<boolean> {
  const namespace = await tenant.get(Kinds.Namespace, { name });
  if (namespace || isSystemNamespace(name)) {
    return Boolean(namespace && !namespace.metadata.deletionTimestamp);
  }
  await ensureTeamNamespace(tenant, name);
  return true;
}

/** Leaves the tenant with just these bindings for OIDC users. Removals come first, so that no other failure holds one up. */
export async function syncOidcBindings(
  tenant: KubeClient,
  desired: Manifest[],
): Promise<void> {
  const wanted = new Set(desired.map(({ metadata }) => keyOf(metadata)));
  const kept = await Promise.all(
    [Kinds.ClusterRoleBinding, Kinds.RoleBinding].map(async type => {
      const bindings = await tenant.list(type, {
        labelSelector: OIDC_BINDING_LABEL,
      });
      for (const { metadata } of bindings) {
        if (!wanted.has(keyOf(metadata))) {
          await tenant.delete(type, metadata);
        }
      }
      return bindings;
    }),
  );
  const existing = new Map(
    kept.flat().map(binding => [keyOf(binding.metadata), binding]),
  );
  for (const binding of desired) {
    const { namespace } = binding.metadata;
    const live = existing.get(keyOf(binding.metadata));
    if (live || !namespace || (await prepareNamespace(tenant, namespace))) {
      await converge(tenant, binding, live);
    }
  }
}
