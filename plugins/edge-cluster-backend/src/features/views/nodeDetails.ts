import type { NodeDetails } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { z } from 'zod';
import type { KubeClient } from '../../kube/KubeClient';
import { Kinds } from '../../kube/objects';
import { checked, clipped, listOf, textMap } from '../../util/untrusted';
import { readRenewal } from './nodeLeases';
import { readTableRow, TableRow, tableSource } from '../../tenant/readTable';
import { conditionsSchema, nodeSchema, toNodeRow, word } from './tables';

const MAX_LABELS = 250;
const MAX_ITEMS = 50;

const taintSchema = z
  .object({ key: clipped(317), value: word.optional(), effect: word })
  .transform(
    ({ key, value, effect }) => `${key}${value ? `=${value}` : ''}:${effect}`,
  );
// A kubelet that has not reported yet leaves these empty.
const fact = word.optional().transform(text => text || undefined);

const detailsSchema = z.object({
  metadata: z.object({ labels: textMap(MAX_LABELS) }),
  spec: z.object({ taints: listOf(taintSchema, MAX_ITEMS) }).optional(),
  status: z
    .object({
      conditions: conditionsSchema,
      addresses: listOf(
        z.object({ type: word, address: clipped() }),
        MAX_ITEMS,
      ),
      nodeInfo: z
        .object({
          operatingSystem: fact,
          kernelVersion: fact,
          containerRuntimeVersion: fact,
        })
        .optional(),
    })
    .optional(),
});

function toDetails(row: TableRow<unknown>): NodeDetails {
  const { object } = row;
  const { metadata, spec, status } = checked(detailsSchema, object, 'Node');
  return {
    ...toNodeRow({ ...row, object: checked(nodeSchema, object, 'Node') }),
    conditions: status?.conditions ?? [],
    addresses: status?.addresses ?? [],
    labels: metadata.labels,
    taints: spec?.taints ?? [],
    system: {
      operatingSystem: status?.nodeInfo?.operatingSystem,
      kernelVersion: status?.nodeInfo?.kernelVersion,
      containerRuntime: status?.nodeInfo?.containerRuntimeVersion,
    },
  };
}

const NODE_DETAILS = tableSource({
  type: Kinds.Node,
  include: 'Object',
  objectSchema: z.unknown(),
  toRow: toDetails,
});

/** Undefined if there is no such node. */
export async function readNode(
  client: KubeClient,
  name: string,
): Promise<NodeDetails | undefined> {
  const node = await readTableRow(client, NODE_DETAILS, { name });
  const renewedAt = node && (await readRenewal(client, name));
  return node && { ...node, lastSeenAt: renewedAt ?? node.lastSeenAt };
}
