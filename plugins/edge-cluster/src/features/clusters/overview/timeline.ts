import {
  CLUSTER_STAGES,
  STAGE_NEEDS,
  type Cluster,
  type StageType,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';

export interface TimedStage {
  type: StageType;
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

/** The stages, and when each ran as the cluster first came up. An unknown time is NaN, which fails every comparison. */
export function timelineOf(cluster: Cluster): TimedStage[] {
  const { conditions, firstReadyAt } = cluster.status;
  const doneSince = new Map(
    conditions
      .filter(({ status }) => status === 'True')
      .map(one => [one.type, Date.parse(one.lastTransitionTime)]),
  );
  const endOf = (type: StageType): number => {
    const time = doneSince.get(type) ?? NaN;
    // A condition records only its last transition, so a time after the first Ready is not the original one.
    return time > Date.parse(firstReadyAt ?? '') ? NaN : time;
  };
  const startOf = (type: StageType): number => {
    // A cluster whose spec has changed may have slept before its datastore began.
    if (type === 'DatastoreReady' && cluster.generation > 1) {
      return NaN;
    }
    const needs = STAGE_NEEDS[type];
    return needs.length > 0 ? Math.max(...needs.map(endOf)) : beganAt(cluster);
  };
  return CLUSTER_STAGES.map(({ type }) => {
    const [start, end] = [startOf(type), endOf(type)];
    return {
      type,
      done: doneSince.has(type),
      span: start <= end ? { start, end } : undefined,
    };
  });
}
