import type { Pod } from '../trimPod';
import { podFits, WorkerShape } from './podFits';

/** The state of a cluster whose workers are all Ready. */
export interface Demand {
  min: number;
  max: number;
  idleMs: number;
  /** The pods on each worker, in the workers' order. */
  workers: Pod[][];
  /** The workers that an admin has cordoned or tainted. They offer no room, even when empty. */
  closed?: number[];
  unscheduled: Pod[];
  shape: WorkerShape;
}

/** How long the scheduler gets to use a new worker, or to say that it cannot place a pod. */
const SETTLE_MS = 10_000;
/** What kept a pod off an empty worker may pass, so the pod gets another try after this long. */
const RETRY_HOPELESS_MS = 6 * 3_600_000;

/** DNS and the like go wherever there is a node. Counting them would keep a cluster from ever reaching zero. */
export function isWorkload({ metadata }: Pod): boolean {
  return metadata.namespace !== 'kube-system';
}

function lacksNode({ metadata, spec, status }: Pod, now: number): boolean {
  const scheduled = status?.conditions?.find(
    ({ type }) => type === 'PodScheduled',
  );
  if (
    metadata.deletionTimestamp ||
    spec?.schedulerName !== 'default-scheduler'
  ) {
    return false;
  }
  // k3s starts no scheduler before a node has joined, so there a pod gets no verdict at all.
  return scheduled
    ? scheduled.reason === 'Unschedulable' &&
        !/persistentvolumeclaim/i.test(scheduled.message ?? '')
    : now - Date.parse(metadata.creationTimestamp) >= SETTLE_MS;
}

/** Whether the pod would come back on another worker, with nothing lost. */
function canMove({ metadata, spec }: Pod): boolean {
  const isTied =
    spec?.affinity ||
    spec?.nodeSelector?.['kubernetes.io/hostname'] ||
    spec?.volumes?.some(
      volume =>
        volume.persistentVolumeClaim ?? volume.hostPath ?? volume.emptyDir,
    );
  return (
    !isTied &&
    (metadata.ownerReferences?.some(({ kind }) => kind !== 'Job') ?? false)
  );
}

/** Decides on one worker more or fewer at a time. Losing its memory only delays a decision. */
export class Autoscaler {
  private idleSince: Array<number | undefined> = [];
  private count?: { workers: number; since: number };
  /** Pods that stayed pending beside an empty worker. Another worker would not help them, and would be removed again. */
  private hopeless = new Map<string, number>();

  onTenantStop(): void {
    this.restartIdleTimes();
  }

  restartIdleTimes(): void {
    this.idleSince = [];
  }

  decide(
    { min, max, idleMs, workers, closed = [], unscheduled, shape }: Demand,
    now: number,
  ): number {
    const count = workers.length;
    if (this.count?.workers !== count) {
      this.count = { workers: count, since: now };
    }
    const workloads = workers.map(pods => pods.filter(isWorkload));
    this.idleSince = workloads.map((pods, ordinal) =>
      pods.length > 0 || closed.includes(ordinal)
        ? undefined
        : this.idleSince[ordinal] ?? now,
    );
    const longestIdle = Math.max(
      -1,
      ...this.idleSince.map(since => (since === undefined ? -1 : now - since)),
    );

    const pending = unscheduled.filter(
      pod => isWorkload(pod) && lacksNode(pod, now),
    );
    // A pod that was given up has found a worker after all, so the scheduler was only slow.
    if (
      workloads.flat().some(({ metadata }) => this.hopeless.has(metadata.uid))
    ) {
      this.hopeless.clear();
    }
    const gaveUpAt = ({ metadata }: Pod): number =>
      Math.min(longestIdle, now - Date.parse(metadata.creationTimestamp)) >=
      SETTLE_MS
        ? now
        : this.hopeless.get(metadata.uid) ?? -Infinity;
    this.hopeless = new Map(
      pending
        .map(pod => [pod.metadata.uid, gaveUpAt(pod)] as const)
        .filter(([, at]) => now - at < RETRY_HOPELESS_MS),
    );
    const wanting = pending.some(
      ({ metadata, spec }) =>
        !this.hopeless.has(metadata.uid) && spec && podFits(spec, shape),
    );

    if (wanting) {
      const settled = count === 0 || now - this.count.since >= SETTLE_MS;
      return count < max && longestIdle < 0 && settled ? count + 1 : count;
    }
    // Only the last worker can go. If another is the idle one, the last one's pods move there.
    return count > min &&
      longestIdle >= idleMs &&
      workloads[count - 1].every(canMove)
      ? count - 1
      : count;
  }
}
