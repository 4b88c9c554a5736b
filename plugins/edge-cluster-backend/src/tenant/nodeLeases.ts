import type { NodeRow } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { z } from 'zod';
import type { KubeClient } from '../kube/KubeClient';
import { Kinds } from '../kube/objects';
import { checked, clipped, optionalTime } from '../util/untrusted';
import { optionally } from './optionally';

const namespace = 'kube-node-lease';

const leaseSchema = z.object({
  metadata: z.object({ name: clipped() }),
  spec: z.object({ renewTime: optionalTime }).optional(),
});

function renewalOf(lease: unknown): [node: string, at: string | undefined] {
  const { metadata, spec } = checked(leaseSchema, lease, 'Lease');
  return [metadata.name, spec?.renewTime];
}

/** A kubelet renews its Lease every ten seconds, but an unchanged status only every five minutes. */
export async function withLeases(
  client: KubeClient,
  nodes: NodeRow[],
): Promise<NodeRow[]> {
  if (nodes.length === 0) {
    return nodes;
  }
  const renewals = new Map(
    await optionally(client, brief =>
      brief.listAs(Kinds.Lease, { namespace, lane: 'views' }, lease => [
        renewalOf(lease),
      ]),
    ),
  );
  return nodes.map(node => ({
    ...node,
    lastSeenAt: renewals.get(node.name) ?? node.lastSeenAt,
  }));
}

/** When one node's Lease was last renewed, if that can be read. */
export function readRenewal(
  client: KubeClient,
  name: string,
): Promise<string | undefined> {
  return optionally(client, async brief => {
    const lease = await brief.get(Kinds.Lease, { name, namespace });
    return lease && renewalOf(lease)[1];
  });
}
