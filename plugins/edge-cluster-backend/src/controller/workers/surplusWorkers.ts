import { Kinds } from '../../kube/objects';
import { ordinalOf } from '../../model/names';
import type { WorkerNode } from '../ClusterMemory';
import { claimsOf, podsOf } from '../pods';
import { finding, StepContext, Waiting, waiting } from '../Step';

export function surplusNames(nodes: WorkerNode[], desired: number): string[] {
  return nodes
    .map(({ metadata }) => metadata.name)
    .filter(name => ordinalOf('worker', name) >= desired);
}

/** A Node and a volume go only after their pod, or its kubelet would register the Node again. */
export async function removeSurplus(
  context: StepContext,
  nodes: WorkerNode[],
  desired: number,
): Promise<Waiting | undefined> {
  const { objects, distribution } = context;
  for (const [ordinal, pod] of await podsOf(context, 'worker')) {
    if (ordinal >= desired) {
      return waiting(
        'ScalingDown',
        `Waiting for the pod ${pod.metadata.name} to stop.`,
      );
    }
  }
  for (const [ordinal, claim] of await claimsOf(context, 'worker')) {
    if (ordinal >= desired) {
      await objects.remove(Kinds.PersistentVolumeClaim, claim.metadata);
    }
  }
  for (const node of surplusNames(nodes, desired)) {
    for (const { type, ...name } of distribution.nodeObjects(node)) {
      await finding(context, 'tenant').delete(type, name);
    }
  }
  return undefined;
}
