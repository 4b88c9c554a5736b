import type {
  Cluster,
  Condition,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';

// After a change that fixes a stall, the old Stalled condition remains for a while, for example until a pod is replaced.
const TIME_TO_MEND_MS = 120_000;

/** Tells one stall from the next. */
export type Stall = Pick<Condition, 'reason' | 'lastTransitionTime'>;

function stalledCondition({ status }: Cluster): Condition | undefined {
  return status.conditions.find(
    condition => condition.type === 'Stalled' && condition.status === 'True',
  );
}

export function stallOf(cluster: Cluster): Stall | undefined {
  const stall = stalledCondition(cluster);
  return (
    stall && {
      reason: stall.reason,
      lastTransitionTime: stall.lastTransitionTime,
    }
  );
}

/** Why a wait that has lasted `waitedMs` should give up, if it should. */
export function reasonToGiveUp(
  cluster: Cluster,
  target: { generation: number; earlierStall?: Stall },
  waitedMs: number,
): string | undefined {
  const { name, status } = cluster;
  const { generation, earlierStall } = target;
  const stall = stalledCondition(cluster);
  const isInherited =
    stall !== undefined &&
    stall.reason === earlierStall?.reason &&
    stall.lastTransitionTime === earlierStall.lastTransitionTime;
  if (isInherited && waitedMs < TIME_TO_MEND_MS) {
    return undefined;
  }
  if (status.phase === 'Failed') {
    return `Cluster ${name} failed: ${status.message}`;
  }
  if (
    status.phase === 'Degraded' &&
    stall &&
    stall.observedGeneration >= generation
  ) {
    const state = isInherited
      ? 'was stalled before this step, and still is'
      : 'is stalled';
    return `Cluster ${name} ${state}: ${stall.message || status.message}`;
  }
  return undefined;
}
