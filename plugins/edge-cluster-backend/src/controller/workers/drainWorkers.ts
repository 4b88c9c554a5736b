import { parseDurationSeconds } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { hasCondition } from '../../kube/objects';
import { DRAIN_ANNOTATION, WAS_CORDONED_ANNOTATION } from '../../model/names';
import { evictPods, setCordon } from '../../tenant/drain';
import type { WorkerNode } from '../ClusterMemory';
import { finding, PATIENT, StepContext, Waiting, waiting } from '../Step';

const DRAIN_RECHECK_MS = 1_000;

export interface DrainPlan {
  /** The nodes to empty. */
  going: string[];
  /** Those that keep any cordon of ours, since they are not back yet. */
  away: string[];
}

export type Draining = Waiting & { isHeld: boolean };

/** An admin's own cordon outlasts ours. */
function mark(
  context: StepContext,
  { metadata, spec }: WorkerNode,
  goes: boolean,
): Promise<void> {
  return setCordon(
    finding(context, 'tenant'),
    metadata.name,
    goes || Boolean(metadata.annotations?.[WAS_CORDONED_ANNOTATION]),
    {
      [DRAIN_ANNOTATION]: goes ? new Date().toISOString() : null,
      [WAS_CORDONED_ANNOTATION]: goes && spec?.unschedulable ? 'true' : null,
    },
  );
}

/** Undefined once the workers that are going may stop: they are empty, down, or out of time. */
export async function drainWorkers(
  context: StepContext,
  nodes: WorkerNode[],
  { going, away }: DrainPlan,
): Promise<Draining | undefined> {
  const limitMs =
    Number(parseDurationSeconds(context.plan.profile.workerDrainTime)) * 1000;
  const toEmpty: string[] = [];
  // All are cordoned first, so that no pod moves to a worker that is also going.
  for (const node of nodes) {
    const { name, annotations } = node.metadata;
    const since = annotations?.[DRAIN_ANNOTATION];
    const goes = going.includes(name);
    if (goes ? !since : since && !away.includes(name)) {
      await mark(context, node, goes);
    }
    const hasTime = !since || Date.now() - Date.parse(since) < limitMs;
    if (goes && hasTime && hasCondition(node, 'Ready')) {
      toEmpty.push(name);
    }
  }
  let trouble: Draining | undefined;
  for (const name of toEmpty) {
    const { held, stopping } = await evictPods(
      finding(context, 'tenant'),
      name,
    );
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
