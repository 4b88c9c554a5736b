import type { Capacity } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { z } from 'zod';
import type { KubeClient } from '../../kube/KubeClient';
import { Kinds } from '../../kube/objects';
import { containersRequest } from '../../kube/scheduling';
import { clipped, listOf, quantity } from '../../util/untrusted';
import { ListReader, tableSource } from '../../tenant/readTable';

const MAX_CONTAINERS = 100;
const SCHEDULED_AND_UNFINISHED =
  'spec.nodeName!=,status.phase!=Succeeded,status.phase!=Failed';

const amounts = z.object({ cpu: quantity, memory: quantity });
const resources = z.object({ requests: amounts.nullish() }).nullish();
const containers = listOf(
  z.object({ restartPolicy: clipped().optional(), resources }),
  MAX_CONTAINERS,
);
const podSchema = z.object({
  metadata: z.object({ name: clipped(), namespace: clipped(63) }),
  spec: z.object({
    nodeName: clipped(),
    containers,
    initContainers: containers,
    resources,
    overhead: amounts.nullish(),
  }),
});
const nodeSchema = z.object({
  metadata: z.object({ name: clipped() }),
  status: z
    .object({ allocatable: amounts.extend({ pods: quantity }).optional() })
    .optional(),
});

type PodSpec = z.infer<typeof podSchema>['spec'];

function total<Item>(
  items: Item[],
  amountOf: (item: Item) => number | undefined,
): number {
  return items.reduce((sum, item) => sum + (amountOf(item) ?? 0), 0);
}

/** What the scheduler sets aside for a pod. */
function requestOf(spec: PodSpec, resource: 'cpu' | 'memory'): number {
  const requestedBy = (asker: Pick<PodSpec, 'resources'>): number | undefined =>
    asker.resources?.requests?.[resource];
  const own = requestedBy(spec) ?? containersRequest(spec, requestedBy);
  return own + (spec.overhead?.[resource] ?? 0);
}

const ALLOCATABLE = tableSource({
  type: Kinds.Node,
  include: 'Object',
  objectSchema: nodeSchema,
  toRow: ({ object: { metadata, status } }) => ({
    name: metadata.name,
    ...status?.allocatable,
  }),
});

const REQUESTS = tableSource({
  type: Kinds.Pod,
  selectors: { fieldSelector: SCHEDULED_AND_UNFINISHED },
  include: 'Object',
  objectSchema: podSchema,
  toRow: ({ object: { metadata, spec } }) => ({
    ...metadata,
    node: spec.nodeName,
    cpu: requestOf(spec, 'cpu'),
    memory: requestOf(spec, 'memory'),
  }),
});

export async function readCapacity(
  client: KubeClient,
  read: ListReader,
): Promise<Capacity> {
  const nodes = await read(client, ALLOCATABLE);
  const names = new Set(nodes.map(({ name }) => name));
  const pods = (await read(client, REQUESTS)).filter(({ node }) =>
    names.has(node),
  );
  // Sums of floats are slightly off, so they are rounded to millicores and bytes.
  const sums = (resource: 'cpu' | 'memory', per: number): Capacity['cpu'] => ({
    allocatable: Math.round(total(nodes, node => node[resource]) * per) / per,
    requested: Math.round(total(pods, pod => pod[resource]) * per) / per,
  });
  const allocatable = total(nodes, node => node.pods);
  return {
    cpu: sums('cpu', 1000),
    memory: sums('memory', 1),
    pods: { allocatable, requested: pods.length },
  };
}
