import type { Cluster } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { hostKubectl } from '../harness';
import { Network, type NetworkPolicy, type Party } from './Network';

/** The objects of one kind in a cluster's namespace, as the host has stored them. */
export async function storedIn<Item>(
  { status }: Cluster,
  kind: string,
): Promise<Item[]> {
  const { items } = await hostKubectl.json<{ items: Item[] }>([
    'get',
    kind,
    `--namespace=${status.namespace}`,
  ]);
  return items;
}

export async function networkOf(...clusters: Cluster[]): Promise<Network> {
  const policies = await Promise.all(
    clusters.map(cluster =>
      storedIn<NetworkPolicy>(cluster, 'networkpolicies'),
    ),
  );
  return new Network(policies.flat());
}

/** A pod that one part of a cluster might have. */
export function partOf({ status }: Cluster, part: string, ip: string): Party {
  const labels = { 'app.kubernetes.io/component': part };
  return { namespace: status.namespace, labels, ip };
}

export async function quotaOf(
  cluster: Cluster,
): Promise<Record<string, string>> {
  const [quota] = await storedIn<{ status: { hard: Record<string, string> } }>(
    cluster,
    'resourcequotas',
  );
  return quota.status.hard;
}
