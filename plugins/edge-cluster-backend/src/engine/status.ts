import {
  CLUSTER_STAGES,
  Condition,
  Phase,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import {
  clusterId,
  clusterNamespace,
  EdgeCluster,
  hasBeenReady,
  StoredStatus,
} from '../model/EdgeCluster';
import type { StepResults } from './runSteps';
import { Details, isUsable, PASSING_TYPES, NotReady } from './Step';

type State = Pick<Condition, 'status' | 'reason' | 'message'>;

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

/** Sums the parts up. `cause` is what keeps the cluster from being Ready, if anything does. */
function summarize(
  cluster: EdgeCluster,
  parts: Condition[],
  cause: Cause | undefined,
  now: Date,
): StoredStatus {
  const { generation } = cluster.metadata;
  const isAsleep = !cause && Boolean(cluster.spec.sleeping);
  const isReady = !cause && !isAsleep;
  const { reason = 'Ready', message = '' } =
    cause ?? (isAsleep ? ASLEEP_STATE : {});
  const isStalled = cause?.isStalled ?? false;
  const settledPhase = isAsleep ? 'Sleeping' : 'Ready';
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

    ...(isReady && {
      readyGeneration: generation,
      firstReadyAt: cluster.status?.firstReadyAt ?? now.toISOString(),
    }),
  };
}

type Clocks = NonNullable<StoredStatus['waits']>;

/** Patience starts afresh with a new kind of cause, and with a change that may mend it. */
function clockOf(
  { metadata, status }: EdgeCluster,
  type: string,
  { patienceMs }: NotReady,
  now: Date,
): Clocks[string] {
  const { generation } = metadata;
  const clock = status?.waits?.[type];
  return clock?.patienceMs === patienceMs && clock.generation === generation
    ? clock
    : { since: now.toISOString(), patienceMs, generation };
}

/** In milliseconds. With none left, the wait is a stall. */
export function patienceLeft(
  cluster: EdgeCluster,
  type: string,
  wait: NotReady,
  now: Date,
): number {
  const { since } = clockOf(cluster, type, wait, now);
  return Date.parse(since) + wait.patienceMs - now.getTime();
}

const SLOWEST_RECHECK_MS = 30_000;

/** The time until the next look at something that must be polled. A long wait is looked at less often. */
export function paced(
  { status }: EdgeCluster,
  type: string,
  ms?: number,
): number | undefined {
  const waitedMs =
    Date.now() - Date.parse(status?.waits?.[type]?.since ?? '') || 0;
  return ms && Math.max(ms, Math.min(waitedMs / 20, SLOWEST_RECHECK_MS));
}

export function statusAfterSteps(
  cluster: EdgeCluster,
  results: StepResults,
  now: Date,
  details: Details = new Map(),
): StatusUpdate {
  const parts: Condition[] = [];
  const waits: Cause[] = [];
  const rechecks: number[] = [];
  const clocks: Clocks = {};
  const types = [
    ...PASSING_TYPES.filter(type => results.has(type)),
    ...CLUSTER_STAGES.map(({ type }) => type),
  ];
  for (const type of types) {
    const result = results.get(type);
    rechecks.push(result?.recheckInMs ?? Infinity);
    if (result?.outcome === 'waiting') {
      const part = conditionOf(
        cluster,
        type,
        { ...result, status: 'False' },
        now,
      );
      clocks[type] = clockOf(cluster, type, result, now);
      const patienceLeftMs = patienceLeft(cluster, type, result, now);
      parts.push(part);
      waits.push({ ...result, isStalled: patienceLeftMs <= 0 });
      rechecks.push(patienceLeftMs > 0 ? patienceLeftMs : Infinity);
    } else {
      const idle = cluster.spec.sleeping ? ASLEEP_STATE : BLOCKED_STATE;
      const state = result?.outcome === 'done' ? DONE_STATE : idle;
      parts.push(conditionOf(cluster, type, state, now));
    }
  }
  for (const [type, problem] of details) {
    parts.push(
      conditionOf(
        cluster,
        type,
        problem ? { ...problem, status: 'False' } : DONE_STATE,
        now,
      ),
    );
  }
  // The wait that we have least patience with is the likeliest to be a fault.
  const cause =
    waits.find(wait => wait.isStalled) ??
    waits.sort((a, b) => a.patienceMs - b.patienceMs)[0];
  const apiIsUp = isUsable(results.get('ServerReady'));
  return {
    status: {
      ...summarize(cluster, parts, cause, now),
      apiFirstUpAt:
        cluster.status?.apiFirstUpAt ??
        (apiIsUp ? now.toISOString() : undefined),
      waits: cause && clocks,
    },
    recheckInMs: Math.min(...rechecks),
  };
}

/** For a cluster whose steps did not run. What was last known of its parts stays. */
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
    { ...cause, isStalled: cause.patienceMs === 0 },
    now,
  );
}
