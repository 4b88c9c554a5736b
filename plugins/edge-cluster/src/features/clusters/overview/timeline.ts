import {
  STAGE_NEEDS,
  stagesOf,
  SYNCER_STAGE,
  type Cluster,
  type StageType,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';

type ShownType = StageType | typeof SYNCER_STAGE.type;

export interface TimedStage {
  type: ShownType;
  done: boolean;
  /** In milliseconds since the epoch. Absent unless the status proves both. */
  span?: { start: number; end: number };
}

/** NaN after any operation but a seeding restore: a move resets the conditions, and a later restore would hide that move. */
function beganAt({ createdAt, status }: Cluster): number {
  const { operation, firstReadyAt } = status;
  const isSeeding =
    operation?.type === 'Restore' &&
    !(Date.parse(operation.startedAt) > Date.parse(firstReadyAt ?? ''));
  return !operation || isSeeding ? Date.parse(createdAt) : NaN;
}

/** From creation until the cluster first turned Ready, in milliseconds. */
export function timeToReady(cluster: Cluster): number | undefined {
  const ms = Date.parse(cluster.status.firstReadyAt ?? '') - beganAt(cluster);
  return ms >= 0 ? ms : undefined;
}

function needsOf(type: ShownType, { workers }: Cluster): readonly ShownType[] {
  if (type === SYNCER_STAGE.type) {
    return SYNCER_STAGE.needs;
  }
  return workers.shared && type === 'SystemPodsReady'
    ? [...STAGE_NEEDS[type], SYNCER_STAGE.type]
    : STAGE_NEEDS[type];
}

/** The stages, and when each ran as the cluster first came up. An unknown time is NaN, which fails every comparison. */
export function timelineOf(cluster: Cluster): TimedStage[] {
  const { conditions, firstReadyAt } = cluster.status;
  const doneSince = new Map(
    conditions
      .filter(({ status }) => status === 'True')
      .map(one => [one.type, Date.parse(one.lastTransitionTime)]),
  );
  const endOf = (type: ShownType): number => {
    const time = doneSince.get(type) ?? NaN;
    // A condition records only its last transition, so a time after the first Ready is not the original one.
    return time > Date.parse(firstReadyAt ?? '') ? NaN : time;
  };
  const startOf = (type: ShownType): number => {
    // A cluster whose spec has changed may have slept before its datastore began.
    if (type === 'DatastoreReady' && cluster.generation > 1) {
      return NaN;
    }
    const needs = needsOf(type, cluster);
    return needs.length > 0 ? Math.max(...needs.map(endOf)) : beganAt(cluster);
  };
  return stagesOf(cluster).map(({ type }) => {
    const [start, end] = [startOf(type), endOf(type)];
    return {
      type,
      done: doneSince.has(type),
      span: start <= end ? { start, end } : undefined,
    };
  });
}
