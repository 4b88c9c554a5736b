import type { ReconcileContext } from '../../../engine/ReconcileContext';
import { type NotReady, waiting } from '../../../engine/results';
import { Kinds } from '../../../kube/objects';
import {
  ACCEPTED_LOSS_ANNOTATION,
  ordinalOf,
  podName,
} from '../../../model/names';
import { workerVolumes } from '../../../tenant/nodeVolumes';
import { volumeClaimsOf, podsOf } from '../../../engine/workloads/pods';
import {
  type ExtraConditions,
  outputOf,
  StepContext,
} from '../../../engine/Step';
import { mostWorkers, withDefaults } from '../../../model/specRules';
import { removeNode } from '../../access';
import type { WorkerNode } from './trimNode';

export function surplusNames(nodes: WorkerNode[], desired: number): string[] {
  return nodes
    .map(({ metadata }) => metadata.name)
    .filter(name => ordinalOf('worker', name) >= desired);
}

/** A worker's volume stays while a tenant's volume is on it, unless a request has accepted that loss. */
async function removeClaims(
  context: StepContext,
  desired: number,
): Promise<ExtraConditions> {
  const { objects, cluster } = context;
  const conditions: ExtraConditions = {};
  const surplus = [...(await volumeClaimsOf(context, 'worker'))].filter(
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
      conditions.WorkerVolumesRemoved = {
        reason: 'HoldsData',
        message: `The volume of the stopped ${podName(
          'worker',
          ordinal,
        )} is kept, since it holds the data of ${
          held.claim
        }. Raise the workers to use it again, delete that claim, or set the workers again with acceptLoss.`,
      };
    } else {
      await objects.remove(Kinds.PersistentVolumeClaim, claim.metadata);
    }
  }
  return conditions;
}

/** Removes the Nodes and volumes of surplus workers, once their pods have gone. A running kubelet would register its Node again. */
export async function removeSurplus(
  context: StepContext,
  nodes: WorkerNode[],
  desired: number,
): Promise<{ stopping?: NotReady; conditions?: ExtraConditions }> {
  for (const [ordinal, pod] of await podsOf(context, 'worker')) {
    if (ordinal >= desired) {
      return {
        stopping: waiting(
          'ScalingDown',
          `Waiting for the pod ${pod.metadata.name} to stop.`,
        ),
      };
    }
  }
  const conditions = await removeClaims(context, desired);
  for (const node of surplusNames(nodes, desired)) {
    await removeNode(outputOf(context, 'tenant'), node);
  }
  return { conditions };
}

/** A request accepts the loss of volumes for one number of workers. That consent lapses when the number changes. */
export async function dropSpentConsent({
  writer,
  settings,
  host,
}: ReconcileContext): Promise<void> {
  const { metadata, spec } = writer.cluster;
  const most = mostWorkers(withDefaults(spec, settings, host.config));
  if (metadata.annotations?.[ACCEPTED_LOSS_ANNOTATION] !== String(most)) {
    await writer.removeAnnotation(ACCEPTED_LOSS_ANNOTATION);
  }
}
