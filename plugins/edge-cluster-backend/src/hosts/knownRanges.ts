import type { ClusterSpec } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { ignoreStatus } from '../kube/KubeApiError';
import type { KubeClient } from '../kube/KubeClient';
import { Kinds, KubeObject, ResourceType } from '../kube/objects';
import { invalid } from '../model/invalid';
import { rangesOverlap } from '../util/addresses';

interface HasRanges extends KubeObject {
  spec?: { cidrs?: string[]; podCIDRs?: string[] };
}

export async function rangesOf(
  client: KubeClient,
  type: ResourceType,
): Promise<string[]> {
  // An older host has no ServiceCIDRs, and any host may refuse the list. The ranges are then unknown.
  const objects = await ignoreStatus([403, 404], client.list<HasRanges>(type));
  return (objects ?? []).flatMap(
    ({ spec }) => spec?.cidrs ?? spec?.podCIDRs ?? [],
  );
}

/** The Service ranges of a host, and the pod ranges that its nodes show. */
export async function discoverRanges(client: KubeClient): Promise<string[]> {
  const types = [Kinds.ServiceCIDR, Kinds.Node];
  return (await Promise.all(types.map(type => rangesOf(client, type)))).flat();
}

export function assertClearOfHost(
  { network, host }: ClusterSpec,
  hostRanges: string[],
): void {
  for (const [field, range] of Object.entries(network)) {
    const overlapping = hostRanges.find(other => rangesOverlap(range, other));
    if (overlapping) {
      throw invalid(
        `network.${field}`,
        `${range} must not overlap ${overlapping}, which the host "${host}" uses`,
      );
    }
  }
}
