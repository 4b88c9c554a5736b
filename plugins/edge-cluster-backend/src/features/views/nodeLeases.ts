import type { NodeRow } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { z } from 'zod';
import type { KubeClient } from '../../kube/KubeClient';
import { Kinds } from '../../kube/objects';
import { checked, clipped, optionalTime } from '../../util/untrusted';
import { optionally } from '../../tenant/optionally';
import { ListReader, tableSource } from '../../tenant/readTable';

const namespace = 'kube-node-lease';

const leaseSchema = z.object({
  metadata: z.object({ name: clipped() }),
  spec: z.object({ renewTime: optionalTime }).optional(),
});

const LEASE_TABLE = tableSource({
  type: Kinds.Lease,
  include: 'Object',
  objectSchema: leaseSchema,
  toRow: ({ object: { metadata, spec } }) => ({
    name: metadata.name,
    namespace,
    renewedAt: spec?.renewTime,
  }),
});

/** A kubelet renews its Lease every ten seconds, but an unchanged status only every five minutes. */
export async function withLeases(
  client: KubeClient,
  nodes: NodeRow[],
  read: ListReader,
): Promise<NodeRow[]> {
  if (nodes.length === 0) {
    return nodes;
  }
  const leases = await optionally(client, brief =>
    read(brief, LEASE_TABLE, namespace),
  );
  const renewals = new Map(leases?.map(lease => [lease.name, lease.renewedAt]));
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
    return lease && checked(leaseSchema, lease, 'Lease').spec?.renewTime;
  });
}
