import {
  ClusterSpec,
  isSystemNamespace,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import {
  isStillGranted,
  OIDC_BINDING_LABEL,
} from '../../../distributions/common/oidc';
import { converge } from '../../../kube/converge';
import type { KubeClient } from '../../../kube/KubeClient';
import {
  Kinds,
  KubeObject,
  Manifest,
  ManifestMetadata,
  ObjectName,
} from '../../../kube/objects';
import { ensureTeamNamespace } from '../credentials/namespaces';

function keyOf({ namespace = '', name }: ObjectName): string {
  return `${namespace}/${name}`;
}

/** Makes a missing namespace, unless it is a system namespace. Returns whether the namespace can take a binding. */
async function prepareNamespace(
  tenant: KubeClient,
  name: string,
): Promise<boolean> {
  const namespace = await tenant.get(Kinds.Namespace, { name });
  if (namespace || isSystemNamespace(name)) {
    return Boolean(namespace && !namespace.metadata.deletionTimestamp);
  }
  return Boolean(await ensureTeamNamespace(tenant, name));
}

/** Deletes the OIDC bindings that `keep` refuses, and gives the rest. */
async function prune(
  tenant: KubeClient,
  keep: (binding: ManifestMetadata) => boolean,
): Promise<KubeObject[]> {
  const kept = await Promise.all(
    [Kinds.ClusterRoleBinding, Kinds.RoleBinding].map(async type => {
      const bindings = await tenant.list(type, {
        labelSelector: OIDC_BINDING_LABEL,
      });
      for (const { metadata } of bindings) {
        if (!keep(metadata)) {
          await tenant.delete(type, metadata);
        }
      }
      return bindings.filter(({ metadata }) => keep(metadata));
    }),
  );
  return kept.flat();
}

/** For a cluster that is stalled but still serves: takes roles away, and gives none. */
export async function revokeOidcBindings(
  tenant: KubeClient,
  spec: ClusterSpec,
): Promise<void> {
  await prune(tenant, binding => isStillGranted(binding, spec));
}

/** Leaves the tenant with just these bindings for OIDC users. Removals come first, so that no other failure holds one up. */
export async function syncOidcBindings(
  tenant: KubeClient,
  desired: Manifest[],
): Promise<void> {
  const wanted = new Set(desired.map(({ metadata }) => keyOf(metadata)));
  const kept = await prune(tenant, binding => wanted.has(keyOf(binding)));
  const existing = new Map(
    kept.map(binding => [keyOf(binding.metadata), binding]),
  );
  for (const binding of desired) {
    const { namespace } = binding.metadata;
    const live = existing.get(keyOf(binding.metadata));
    if (live || !namespace || (await prepareNamespace(tenant, namespace))) {
      await converge(tenant, binding, live);
    }
  }
}
