import type { NodeDetails } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { z } from 'zod';
import type { KubeClient } from '../../kube/KubeClient';
import { Kinds } from '../../kube/objects';
import { checked, clipped, listOf, textMap } from '../../util/untrusted';
import { conditionsSchema } from './conditions';
import { readRenewal } from './nodeLeases';
import { readTableRow, TableRow } from '../../tenant/readTable';
import { nodeSchema, toNodeRow, word } from './views';

const MAX_LABELS = 250;
const MOST = 50;

const taintSchema = z
  .object({ key: clipped(317), value: word.optional(), effect: word })
  .transform(
    ({ key, value, effect }) => `${key}${value ? `=${value}` : ''}:${effect}`,
  );
// A kubelet that has not reported yet leaves these empty.
const fact = word.optional().transform(text => text || undefined);

const detailsSchema = z.object({
  metadata: z.object({ labels: textMap(MAX_LABELS) }),
  spec: z.object({ taints: listOf(taintSchema, MOST) }).optional(),
  status: z
    .object({
      conditions: conditionsSchema,
      addresses: listOf(z.object({ type: word, address: clipped() }), MOST),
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

function toDetails({ cell, object }: TableRow<unknown>): NodeDetails {
  const { metadata, spec, status } = checked(detailsSchema, object, 'Node');
  return {
    ...toNodeRow({ cell, object: checked(nodeSchema, object, 'Node') }),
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

/** Undefined if there is no such node. */
export async function readNode(
  client: KubeClient,
  name: string,
): Promise<NodeDetails | undefined> {
  const node = await readTableRow(
    client,
    {
      name: 'node',
      type: Kinds.Node,
      include: 'Object',
      objectSchema: z.unknown(),
      toRow: toDetails,
    },
    { name },
  );
  return (
    node && {
      ...node,
      lastSeenAt: (await readRenewal(client, name)) ?? node.lastSeenAt,
    }
  );
}
