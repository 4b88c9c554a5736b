import { Kinds } from '../../../kube/objects';
import {
  ACCEPTED_LOSS_ANNOTATION,
  ordinalOf,
  podName,
} from '../../../model/names';
import { removeNode } from '../../../tenant/devices';
import { workerVolumes } from '../../../tenant/nodeVolumes';
import type { WorkerNode } from '../../../engine/ClusterRuntime';
import { claimsOf, podsOf } from '../../../engine/workloads/pods';
import { outputOf, StepContext, NotReady, waiting } from '../../../engine/Step';

export function surplusNames(nodes: WorkerNode[], desired: number): string[] {
  return nodes
    .map(({ metadata }) => metadata.name)
    .filter(name => ordinalOf('worker', name) >= desired);
}

/** A worker's volume stays while a tenant's volume is on it, unless a request has accepted that loss. */
async function removeClaims(
  context: StepContext,
  desired: number,
): Promise<void> {
  const { objects, cluster, details } = context;
  const surplus = [...(await claimsOf(context, 'worker'))].filter(
    ([ordinal, { metadata }]) =>
      ordinal >= desired && !metadata.deletionTimestamp,
  );
  const volumes =
    surplus.length > 0 ? await workerVolumes(outputOf(context, 'tenant')) : [];
  const acceptedFrom = Number(
    cluster.metadata.annotations?.[ACCEPTED_LOSS_ANNOTATION] ?? Infinity,
  );
  for (const [ordinal, claim] of surplus) {
    const held =
      ordinal < acceptedFrom &&
      volumes.find(({ worker }) => worker === ordinal);
    if (held) {
      details.set('WorkerVolumesRemoved', {
        reason: 'HoldsData',
        message: `The volume of the stopped ${podName(
          'worker',
          ordinal,
        )} is kept, since it holds the data of ${
          held.claim
        }. Raise the workers to use it again, delete that claim, or set the workers again with acceptLoss.`,
      });
    } else {
      await objects.remove(Kinds.PersistentVolumeClaim, claim.metadata);
    }
  }
}

/** A Node and a volume go only after their pod, or its kubelet would register the Node again. */
export async function removeSurplus(
  context: StepContext,
  nodes: WorkerNode[],
  desired: number,
): Promise<NotReady | undefined> {
  for (const [ordinal, pod] of await podsOf(context, 'worker')) {
    if (ordinal >= desired) {
      return waiting(
        'ScalingDown',
        `Waiting for the pod ${pod.metadata.name} to stop.`,
      );
    }
  }
  await removeClaims(context, desired);
  for (const node of surplusNames(nodes, desired)) {
    await removeNode(outputOf(context, 'tenant'), node);
  }
  return undefined;
}
