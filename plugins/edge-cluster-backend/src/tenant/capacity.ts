import type { Capacity } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { z } from 'zod';
import type { KubeClient } from '../kube/KubeClient';
import { Kinds } from '../kube/objects';
import { checked, clipped, listOf, quantity } from '../util/untrusted';

const MOST_CONTAINERS = 100;
const HOLDS_ROOM =
  'spec.nodeName!=,status.phase!=Succeeded,status.phase!=Failed';

const amounts = z.object({ cpu: quantity, memory: quantity });
const resources = z.object({ requests: amounts.nullish() }).nullish();
const containers = listOf(
  z.object({ restartPolicy: clipped().optional(), resources }),
  MOST_CONTAINERS,
);
const podSchema = z.object({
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

export async function readCapacity(client: KubeClient): Promise<Capacity> {
  const nodes = await client.listAs(Kinds.Node, { lane: 'views' }, item => {
    const { metadata, status } = checked(nodeSchema, item, 'list of nodes');
    return [{ name: metadata.name, ...status?.allocatable }];
  });
  const names = new Set(nodes.map(({ name }) => name));
  const pods = await client.listAs(
    Kinds.Pod,
    { lane: 'views', fieldSelector: HOLDS_ROOM },
    item => {
      const { spec } = checked(podSchema, item, 'list of pods');
      return names.has(spec.nodeName)
        ? [{ cpu: requestOf(spec, 'cpu'), memory: requestOf(spec, 'memory') }]
        : [];
    },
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
