import type { Capacity } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { z } from 'zod';
import type { KubeClient } from '../../kube/KubeClient';
import { Kinds } from '../../kube/objects';
import { clipped, listOf, quantity } from '../../util/untrusted';
import { ListReader, tableSource } from '../../tenant/readTable';

const MAX_CONTAINERS = 100;
const HOLDS_ROOM =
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
  const askedBy = (asker: Pick<PodSpec, 'resources'>): number | undefined =>
    asker.resources?.requests?.[resource];
  let [sidecars, whileStarting] = [0, 0];
  for (const container of spec.initContainers) {
    // Each runs beside the sidecars that came before it.
    const needed = sidecars + (askedBy(container) ?? 0);
    whileStarting = Math.max(whileStarting, needed);
    if (container.restartPolicy === 'Always') {
      sidecars = needed;
    }
  }
  const whileRunning = sidecars + total(spec.containers, askedBy);
  return (
    (askedBy(spec) ?? Math.max(whileStarting, whileRunning)) +
    (spec.overhead?.[resource] ?? 0)
  );
}

/** Kubernetes counts in thousandths, whose sums as floats are a little off. */
function inCores(sum: number): number {
  return Math.round(sum * 1000) / 1000;
}

const OFFERS = tableSource({
  name: 'offers',
  type: Kinds.Node,
  include: 'Object',
  objectSchema: nodeSchema,
  toRow: ({ object: { metadata, status } }) => ({
    name: metadata.name,
    ...status?.allocatable,
  }),
});

const REQUESTS = tableSource({
  name: 'requests',
  type: Kinds.Pod,
  selectors: { fieldSelector: HOLDS_ROOM },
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
  const nodes = await read(client, OFFERS);
  const names = new Set(nodes.map(({ name }) => name));
  const pods = (await read(client, REQUESTS)).filter(({ node }) =>
    names.has(node),
  );
  return {
    cpu: {
      allocatable: inCores(total(nodes, node => node.cpu)),
      requested: inCores(total(pods, pod => pod.cpu)),
    },
    memory: {
      allocatable: Math.round(total(nodes, node => node.memory)),
      requested: Math.round(total(pods, pod => pod.memory)),
    },
    pods: {
      allocatable: total(nodes, node => node.pods),
      requested: pods.length,
    },
  };
}
