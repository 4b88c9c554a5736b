import { SYSTEM_NAMESPACE } from './env';
import { hostKubectlOn } from './kubectl';

interface List<Item> {
  items: Array<
    Item & { metadata: { name: string; annotations?: Record<string, string> } }
  >;
}

/** The host's namespaces that were made for any cluster of this name. */
export async function namespacesOf(
  cluster: string,
  host = 'default',
): Promise<string[]> {
  const { items } = await hostKubectlOn(host).json<List<object>>([
    'get',
    'namespaces',
  ]);
  return items
    .map(item => item.metadata)
    .filter(item => item.annotations?.['edgecluster.dev/cluster'] === cluster)
    .map(item => item.name);
}

/** The host's PersistentVolumes that belong, or belonged, to a claim in this namespace. */
export async function volumesOf(
  namespace: string,
  host = 'default',
): Promise<string[]> {
  const { items } = await hostKubectlOn(host).json<
    List<{ spec: { claimRef?: { namespace: string } } }>
  >(['get', 'persistentvolumes']);
  return items
    .filter(item => item.spec.claimRef?.namespace === namespace)
    .map(item => item.metadata.name);
}

/** Whether the host has an EdgeCluster of this name. It asks the host, not the backend's cache. */
export async function isOnHost(
  cluster: string,
  host = 'default',
): Promise<boolean> {
  const found = await hostKubectlOn(host)([
    'get',
    `edgeclusters.edgecluster.dev/${cluster}`,
    `--namespace=${SYSTEM_NAMESPACE}`,
    '--ignore-not-found',
    '--output=name',
  ]);
  return found !== '';
}
