import { parseQuantity } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { Profile } from '../../config/profileSchema';
import { MIB } from '../../util/units';
import type { ClusterPlan } from '../Distribution';

export type Part = keyof Profile['resources'];

export interface Resources {
  requests?: Record<string, string>;
  limits: Record<string, string> & { memory: string };
}

const GIB = 1024 ** 3;
const MAX_QUOTA = 8 * GIB;
const LOGS_BYTES = GIB / 4;
/** A worker's limit exceeds what it advertises by its own programs and by the kubelet's eviction threshold. */
const WORKER_MARGIN = GIB / 2;
/** The share of a limit for Go's heap. The rest is for the program's code and etcd's mapped file. */
const HEAP_SHARE = 0.8;

export function amountOf(quantity: string | undefined): number {
  return parseQuantity(quantity ?? '') ?? 0;
}

/** Leaves room for the write-ahead logs, and for the copy that a defragmentation makes. Ephemeral storage has no size. */
export function quotaBytes(volumeBytes?: number): number {
  return volumeBytes === undefined
    ? GIB
    : Math.min(Math.floor((volumeBytes - LOGS_BYTES) * 0.45), MAX_QUOTA);
}

export function plannedQuota({ spec }: ClusterPlan): number {
  return quotaBytes(parseQuantity(spec.storage.size ?? ''));
}

/** Each program caches some of the datastore, so its limit must fit a datastore that is full. */
function defaultLimits(plan: ClusterPlan, quota: number): Record<Part, number> {
  // A new limit restarts the servers, so the size goes up in steps: 1, 2, 4 and 8 GiB.
  const data = GIB * 2 ** Math.max(0, Math.ceil(Math.log2(quota / GIB)));
  return {
    datastore: GIB / 2 + 3 * data,
    server: GIB + 5 * data,
    controllerManager: GIB / 2 + 2 * data,
    scheduler: GIB / 2 + data,
    tunnel: GIB / 2,
    helm: GIB,
    worker: plan.workerMemory
      ? amountOf(plan.workerMemory) + WORKER_MARGIN
      : 4 * GIB,
  };
}

interface Sizing {
  /** Other parts that run in the same container. */
  alsoRuns?: Part[];
  /** The datastore's quota, where it may lag behind the spec. */
  quota?: number;
}

/** A container's requests and limits, always with a memory limit: the profile's own, that of its limit range, or a default. */
export function resourcesOf(
  plan: ClusterPlan,
  part: Part,
  {
    alsoRuns = [],
    quota = plan.datastoreQuota ?? plannedQuota(plan),
  }: Sizing = {},
): Resources {
  const { resources, limitRange } = plan.profile;
  const { requests, limits } = resources[part];
  if (limits?.memory) {
    return { requests, limits: { ...limits, memory: limits.memory } };
  }
  const ranged = limitRange.default?.memory ?? limitRange.max?.memory;
  // Kubernetes would take a missing request to be the whole limit.
  const request =
    requests?.memory ?? limitRange.defaultRequest.memory ?? ranged ?? '0';
  const defaults = defaultLimits(plan, quota);
  const bytes = Math.max(
    2 * amountOf(request),
    [part, ...alsoRuns].reduce((sum, each) => sum + defaults[each], 0),
  );
  return {
    requests: { ...requests, memory: request },
    limits: { ...limits, memory: ranged ?? `${Math.ceil(bytes / MIB)}Mi` },
  };
}

/** Makes a Go program collect its garbage before the kernel would kill it. */
export function memoryEnv({ limits }: Resources): Record<string, string> {
  const mebibytes = Math.floor((amountOf(limits.memory) * HEAP_SHARE) / MIB);
  return { GOMEMLIMIT: `${mebibytes}MiB` };
}
