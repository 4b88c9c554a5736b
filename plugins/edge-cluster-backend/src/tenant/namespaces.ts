import { unless } from '../kube/KubeApiError';
import type { KubeClient } from '../kube/KubeClient';
import { Kinds, manifest } from '../kube/objects';

/** Makes a namespace for editors, unless it exists. Without Pod Security, their pods could take over a node. */
export async function ensureTeamNamespace(
  client: KubeClient,
  name: string,
): Promise<void> {
  if (!(await client.get(Kinds.Namespace, { name }))) {
    const labels = { 'pod-security.kubernetes.io/enforce': 'baseline' };
    await unless(
      409,
      client.create(manifest(Kinds.Namespace, { name, labels })),
    );
  }
}
