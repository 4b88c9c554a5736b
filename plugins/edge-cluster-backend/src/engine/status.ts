import {
  CLUSTER_STAGES,
  Condition,
  Phase,
  type Reason,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import {
  clusterId,
  clusterNamespace,
  EdgeCluster,
  hasBeenReady,
  isAsleep,
  StoredStatus,
} from '../model/EdgeCluster';
import { isNotReady, isUsable, type NotReady, soonest } from './results';
import type { StepsRun } from './runSteps';

type State = Pick<Condition, 'status' | 'message'> & { reason: Reason };

type Cause = NotReady & { isStalled: boolean };

const DONE_STATE: State = { status: 'True', reason: 'Done', message: '' };
const BLOCKED_STATE: State = {
  status: 'Unknown',
  reason: 'Blocked',
  message: 'Waiting for an earlier part.',
};
const ASLEEP_STATE: State = {
  status: 'False',
  reason: 'Asleep',
  message: 'The cluster is asleep. Set sleeping to false to wake it.',
};
const SUMMARY_CONDITIONS = ['Ready', 'Reconciling', 'Stalled'];

export interface StatusUpdate {
  status: StoredStatus;
  /** When the status would read differently even though nothing has happened. */
  recheckInMs?: number;
}

function conditionOf(
  cluster: EdgeCluster,
  type: string,
  state: State,
  now: Date,
): Condition {
  const previous = cluster.status?.conditions.find(
    condition => condition.type === type,
  );
  const { status, reason, message } = state;
  const lastTransitionTime =
    previous?.status === status
      ? previous.lastTransitionTime
      : now.toISOString();
  return {
    type,
    status,
    reason,
    message,
    lastTransitionTime,
    observedGeneration: cluster.metadata.generation,
  };
}

function phaseOf(cluster: EdgeCluster, { isStalled, planned }: Cause): Phase {
  const { metadata, status } = cluster;
  if (metadata.deletionTimestamp) {
    return 'Deleting';
  }
  if (!status || !hasBeenReady(cluster)) {
    return isStalled ? 'Failed' : 'Provisioning';
  }
  const isChanging =
    planned ||
    Boolean(status.work) ||
    status.phase === 'Updating' ||
    status.readyGeneration !== metadata.generation;
  return !isStalled && isChanging ? 'Updating' : 'Degraded';
}

/** Derives the phase and the summary conditions. `cause` is what keeps the cluster from being Ready, if anything does. */
function summarize(
  cluster: EdgeCluster,
  parts: Condition[],
  cause: Cause | undefined,
  now: Date,
): StoredStatus {
  const { generation } = cluster.metadata;
  const isSleeping = !cause && isAsleep(cluster);
  const isReady = !cause && !isSleeping;
  const { reason = 'Ready', message = '' } =
    cause ?? (isSleeping ? ASLEEP_STATE : {});
  const isStalled = cause?.isStalled ?? false;
  const settledPhase = isSleeping ? 'Sleeping' : 'Ready';
  const flag = (type: string, holds: boolean): Condition =>
    conditionOf(
      cluster,
      type,
      {
        status: holds ? 'True' : 'False',
        reason,
        message: holds || type === 'Ready' ? message : '',
      },
      now,
    );
  return {
    ...cluster.status,
    id: clusterId(cluster),
    namespace: clusterNamespace(cluster),
    observedGeneration: generation,
    phase: cause ? phaseOf(cluster, cause) : settledPhase,
    message,
    conditions: [
      flag('Ready', isReady),
      flag('Reconciling', Boolean(cause) && !isStalled),
      flag('Stalled', isStalled),
      ...parts,
    ],

    hasStalled:
      (cause && (isStalled || cluster.status?.hasStalled)) || undefined,
    ...(isReady && {
      readyGeneration: generation,
      firstReadyAt: cluster.status?.firstReadyAt ?? now.toISOString(),
    }),
  };
}

type Clocks = NonNullable<StoredStatus['waits']>;

/** A wait's clock starts again with another kind of cause, and with a change of the spec that may mend it. */
function clockOf(
  { metadata, status }: EdgeCluster,
  type: string,
  { stallAfterMs }: NotReady,
  now: Date,
): Clocks[string] {
  const { generation } = metadata;
  const clock = status?.waits?.[type];
  return clock?.patienceMs === stallAfterMs && clock.generation === generation
    ? clock
    : { since: now.toISOString(), patienceMs: stallAfterMs, generation };
}

/** At zero or less, the wait has become a stall. */
export function msUntilStall(
  cluster: EdgeCluster,
  type: string,
  wait: NotReady,
  now: Date,
): number {
  const { since } = clockOf(cluster, type, wait, now);
  return Date.parse(since) + wait.stallAfterMs - now.getTime();
}

const SLOWEST_RECHECK_MS = 30_000;

/** Stretches a polling interval as the wait lasts, so that a long wait is polled less often. */
export function pollInterval(
  { status }: EdgeCluster,
  type: string,
  ms?: number,
): number | undefined {
  const waitedMs =
    Date.now() - Date.parse(status?.waits?.[type]?.since ?? '') || 0;
  return ms && Math.max(ms, Math.min(waitedMs / 20, SLOWEST_RECHECK_MS));
}

/** The transient conditions that are False, then the portal's stages in its order, then any others. */
function conditionTypes({ steps, results }: StepsRun): string[] {
  const blocking = steps.filter(
    step => step.transient && isNotReady(results.get(step.condition)),
  );
  const lasting = steps.filter(step => !step.transient);
  return [
    ...new Set([
      ...blocking.map(step => step.condition).reverse(),
      ...CLUSTER_STAGES.map(({ type }) => type),
      ...lasting.map(step => step.condition),
    ]),
  ];
}

export function statusAfterSteps(
  cluster: EdgeCluster,
  run: StepsRun,
  now: Date,
): StatusUpdate {
  const parts: Condition[] = [];
  const causes: Cause[] = [];
  const rechecks = [...run.results.values()].map(result => result.recheckInMs);
  const clocks: Clocks = {};
  for (const type of conditionTypes(run)) {
    const result = run.results.get(type);
    if (isNotReady(result)) {
      const leftMs = msUntilStall(cluster, type, result, now);
      clocks[type] = clockOf(cluster, type, result, now);
      parts.push(
        conditionOf(cluster, type, { ...result, status: 'False' }, now),
      );
      causes.push({ ...result, isStalled: leftMs <= 0 });
      rechecks.push(leftMs > 0 ? leftMs : undefined);
    } else {
      const notRun = isAsleep(cluster) ? ASLEEP_STATE : BLOCKED_STATE;
      parts.push(conditionOf(cluster, type, result ? DONE_STATE : notRun, now));
    }
  }
  for (const [type, problem] of Object.entries(run.conditions)) {
    const state: State = problem ? { ...problem, status: 'False' } : DONE_STATE;
    parts.push(conditionOf(cluster, type, state, now));
  }
  // The wait that stalls soonest is the likeliest to be a fault.
  const cause =
    causes.find(({ isStalled }) => isStalled) ??
    causes.sort((a, b) => a.stallAfterMs - b.stallAfterMs)[0];
  const isApiUp = isUsable(run.results.get('ServerReady'));
  return {
    status: {
      ...summarize(cluster, parts, cause, now),
      apiFirstUpAt:
        cluster.status?.apiFirstUpAt ??
        (isApiUp ? now.toISOString() : undefined),
      waits: cause && clocks,
      ...run.status,
    },
    recheckInMs: soonest(...rechecks),
  };
}

/** The status of a cluster whose steps did not run. The steps' last conditions stay. */
export function statusWithoutSteps(
  cluster: EdgeCluster,
  cause: NotReady,
  now: Date,
): StoredStatus {
  const parts =
    cluster.status?.conditions.filter(
      ({ type }) => !SUMMARY_CONDITIONS.includes(type),
    ) ?? [];
  return summarize(
    cluster,
    parts,
    { ...cause, isStalled: cause.outcome === 'stalled' },
    now,
  );
}
