import { parseDurationSeconds } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { V1Pod } from '@kubernetes/client-node';
import { hasCondition, Kinds } from '../../kube/objects';
import { DRAIN_ANNOTATION, workerOrdinal } from '../../model/names';
import { evictPods, setCordon } from '../../tenant/drain';
import type { WorkerNode } from '../ClusterMemory';
import { finding, PATIENT, StepContext, Waiting, waiting } from '../Step';

const DRAIN_RECHECK_MS = 1_000;

function isSurplus(
  { metadata }: { metadata: { name: string } },
  desired: number,
): boolean {
  return workerOrdinal(metadata.name) >= desired;
}

/** Undefined once the workers beyond `desired` may stop: they are empty, down, or out of time. */
export async function drainSurplus(
  context: StepContext,
  nodes: WorkerNode[],
  desired: number,
): Promise<(Waiting & { isHeld: boolean }) | undefined> {
  const tenant = finding(context, 'tenant');
  const limitMs =
    Number(parseDurationSeconds(context.plan.profile.workerDrainTime)) * 1000;
  const surplus: Array<{ name: string; since: number }> = [];
  // All are cordoned first, so that no pod moves to a worker that is also going.
  for (const node of nodes) {
    const { name, annotations } = node.metadata;
    const since = annotations?.[DRAIN_ANNOTATION];
    const goes = isSurplus(node, desired);
    if (goes !== Boolean(since)) {
      await setCordon(tenant, name, goes, {
        [DRAIN_ANNOTATION]: goes ? new Date().toISOString() : null,
      });
    }
    if (goes && hasCondition(node, 'Ready')) {
      surplus.push({ name, since: since ? Date.parse(since) : Date.now() });
    }
  }
  let trouble: (Waiting & { isHeld: boolean }) | undefined;
  for (const { name } of surplus.filter(
    ({ since }) => Date.now() - since < limitMs,
  )) {
    const { held, stopping } = await evictPods(tenant, name);
    const cause =
      held.length > 0
        ? `a disruption budget holds the pod ${held[0]}`
        : `the pod ${stopping[0]} is stopping`;
    if (held.length + stopping.length > 0) {
      trouble ??= {
        ...waiting(
          'Draining',
          `Draining ${name}: ${cause}.`,
          limitMs + PATIENT,
        ),
        recheckInMs: DRAIN_RECHECK_MS,
        isHeld: held.length > 0,
      };
    }
  }
  return trouble;
}

/** A Node goes only after its pod, or its kubelet would register it again. */
export async function removeSurplusNodes(
  context: StepContext,
  nodes: WorkerNode[],
  desired: number,
): Promise<Waiting | undefined> {
  const { plan, objects, distribution } = context;
  const stopping = (await objects.list<V1Pod>(Kinds.Pod, plan.namespace)).find(
    pod => isSurplus(pod, desired),
  );
  if (stopping) {
    return waiting(
      'ScalingDown',
      `Waiting for the pod ${stopping.metadata.name} to stop.`,
    );
  }
  for (const { metadata } of nodes.filter(node => isSurplus(node, desired))) {
    for (const { type, ...name } of distribution.nodeObjects(metadata.name)) {
      await finding(context, 'tenant').delete(type, name);
    }
  }
  return undefined;
}
