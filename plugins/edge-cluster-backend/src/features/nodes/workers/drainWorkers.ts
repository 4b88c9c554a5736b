import { LONG_STALL_MS, type NotReady, waiting } from '../../../engine/results';
import { hasCondition } from '../../../kube/objects';
import {
  DRAIN_ANNOTATION,
  WAS_CORDONED_ANNOTATION,
} from '../../../model/names';
import { evictForRestart, evictPods, setCordon, whyNotDrained } from '../drain';
import { outputOf, StepContext } from '../../../engine/Step';
import { durationMs } from '../../../util/units';
import type { WorkerNode } from './trimNode';

const DRAIN_RECHECK_MS = 1_000;

export interface DrainPlan {
  /** The nodes that go for good. */
  leaving: string[];
  /** The nodes that restart. They keep the pods that no controller would make again. */
  restarting: string[];
  /** The nodes that are not back yet, and so stay cordoned. */
  away: string[];
}

export type Draining = NotReady & { isHeld: boolean };

/** Cordons a node that goes, and uncordons one that is back, unless an admin had cordoned it before. */
function mark(
  context: StepContext,
  { metadata, spec }: WorkerNode,
  goes: boolean,
): Promise<void> {
  return setCordon(
    outputOf(context, 'tenant'),
    metadata.name,
    goes || Boolean(metadata.annotations?.[WAS_CORDONED_ANNOTATION]),
    {
      [DRAIN_ANNOTATION]: goes ? new Date().toISOString() : null,
      [WAS_CORDONED_ANNOTATION]: goes && spec?.unschedulable ? 'true' : null,
    },
  );
}

/** Drains the workers that are going. Undefined once they may stop, since they are empty, down, or out of time. */
export async function drainWorkers(
  context: StepContext,
  nodes: WorkerNode[],
  { leaving, restarting, away }: DrainPlan,
): Promise<Draining | undefined> {
  const limitMs = durationMs(context.plan.profile.workerDrainTime);
  const { metadata, status } = context.cluster;
  // A restart that the owner has not asked for never ends a pod that would not be started again.
  const isUnasked = status?.readyGeneration === metadata.generation;
  const toEmpty = new Map<string, boolean>();
  // All the nodes are cordoned first, so that no pod moves to a worker that is also going.
  for (const node of nodes) {
    const { name, annotations } = node.metadata;
    const since = annotations?.[DRAIN_ANNOTATION];
    const goes = leaving.includes(name) || restarting.includes(name);
    if (goes ? !since : since && !away.includes(name)) {
      await mark(context, node, goes);
    }
    const hasTime = !since || Date.now() - Date.parse(since) < limitMs;
    if (
      goes &&
      (hasTime || (isUnasked && !leaving.includes(name))) &&
      hasCondition(node, 'Ready')
    ) {
      toEmpty.set(name, hasTime);
    }
  }
  let trouble: Draining | undefined;
  for (const [name, hasTime] of toEmpty) {
    const tenant = outputOf(context, 'tenant');
    const progress = leaving.includes(name)
      ? { ...(await evictPods(tenant, name)), finishing: [] }
      : await evictForRestart(tenant, name);
    const cause = whyNotDrained(
      hasTime ? progress : { ...progress, held: [], stopping: [] },
    );
    if (cause) {
      trouble ??= {
        ...waiting(
          'Draining',
          `Draining ${name}: ${cause}.`,
          limitMs + LONG_STALL_MS,
        ),
        recheckInMs: DRAIN_RECHECK_MS,
        isHeld: progress.held.length > 0,
      };
    }
  }
  return trouble;
}
