import { ignoreStatus } from '../../../kube/KubeApiError';
import type { KubeClient } from '../../../kube/KubeClient';
import {
  Kinds,
  type KubeObject,
  manifest,
  resourcePath,
  toDocument,
} from '../../../kube/objects';

const ENFORCE_LABEL = 'pod-security.kubernetes.io/enforce';
const BASELINE = { [ENFORCE_LABEL]: 'baseline' };

/** Makes a namespace at the `baseline` Pod Security level, unless it exists. */
export async function ensureTeamNamespace(
  client: KubeClient,
  name: string,
): Promise<KubeObject | undefined> {
  return (
    (await client.get(Kinds.Namespace, { name })) ??
    (await ignoreStatus(
      409,
      client.create(manifest(Kinds.Namespace, { name, labels: BASELINE })),
    )) ??
    client.get(Kinds.Namespace, { name })
  );
}

/** Raises an editor's namespace to `baseline`. Below that, the editor's pod could take over a node. */
export async function restrictPods(
  client: KubeClient,
  { metadata }: KubeObject,
): Promise<void> {
  if (
    !['baseline', 'restricted'].includes(metadata.labels?.[ENFORCE_LABEL] ?? '')
  ) {
    await client.patch(resourcePath(Kinds.Namespace, metadata), {
      metadata: { labels: BASELINE },
    });
  }
}

/**
 * Makes one of the backend's namespaces in a tenant usable again. Its deletion can hang for good, such as on an
 * aggregated API that is down, and a quota in it could refuse every grant. Either would lock the cluster's owners out.
 */
export async function reclaimNamespace(
  client: KubeClient,
  name: string,
): Promise<void> {
  const path = resourcePath(Kinds.Namespace, { name });
  const existing = await client.get(Kinds.Namespace, { name });
  if (existing?.metadata.deletionTimestamp) {
    const metadata = { name, uid: existing.metadata.uid };
    await ignoreStatus(
      404,
      client.patch(path, { metadata: { ...metadata, finalizers: null } }),
    );
    await ignoreStatus(
      404,
      client.text({
        method: 'PUT',
        path: `${path}/finalize`,
        body: toDocument(
          manifest(Kinds.Namespace, metadata, { spec: { finalizers: [] } }),
        ),
      }),
    );
  }
  await ignoreStatus(409, client.create(manifest(Kinds.Namespace, { name })));
  await client.text({
    method: 'DELETE',
    path: resourcePath(Kinds.ResourceQuota, { namespace: name }),
  });
}
