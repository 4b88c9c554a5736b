import type { ClusterSpec } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { isKubeError } from '../kube/KubeApiError';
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
  try {
    return (await client.list<HasRanges>(type)).flatMap(
      ({ spec }) => spec?.cidrs ?? spec?.podCIDRs ?? [],
    );
  } catch (error) {
    // An older host, or one that does not let us ask, leaves its ranges unknown.
    if (isKubeError(error, 403, 404)) {
      return [];
    }
    throw error;
  }
}

/** The Service ranges of a host, and the pod ranges that its nodes show. */
export async function discoverRanges(client: KubeClient): Promise<string[]> {
  return (
    await Promise.all([
      rangesOf(client, Kinds.ServiceCIDR),
      rangesOf(client, Kinds.Node),
    ])
  ).flat();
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
