import type { Cluster } from '@edge-cluster/backstage-plugin-edge-cluster-common';

// A failure that comes again this long after the first is no passing fault.
export const RETRY_MS = 20_000;

/** What decides whether an object's trouble can still pass. */
export interface Circumstances {
  /** When any of the objects was last applied with a change. Trouble from before then may have been mended. */
  changedAt: number;
  /** When any of the objects last became ready. A pod that failed before then may only have lacked that one. */
  helpedAt: number;
  /** How long a pod may find no node before it counts as stuck. */
  schedulingMs: number;
}

/** An unschedulable pod is worth waiting for if a node may join without anyone's doing. No node ever joins shared nodes. */
export function schedulingMsOf({ workers, addons, status }: Cluster): number {
  if (status.phase !== 'Ready') {
    return Infinity;
  }
  if (workers.shared) {
    return RETRY_MS;
  }
  const autoscales =
    workers.autoscale ||
    addons?.some(({ name }) => /autoscaler|karpenter/.test(name));
  return autoscales ? Infinity : 60_000;
}
