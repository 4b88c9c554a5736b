import { createdAtOf, EdgeCluster } from '../../../model/EdgeCluster';
import {
  isClaimable,
  isUnclaimed,
  poolClaimOn,
  poolShapeOf,
} from '../../../model/warmClusters';
import type { RoomNeed } from '../../controlplane';
import type { Pool } from './Pool';

/** docs/hosts.md states these. */
const MAX_STARTING = 2;
// A start that takes longer is waiting for something, and no longer competes with others.
const STARTING_MS = 2 * 60_000;
// No refill starts just after a create, since other requests follow it, such as for a kubeconfig.
const QUIET_MS = 5_000;
const MAX_YIELD_MS = 60_000;
// This leaves time to see why a warm cluster failed, and keeps a fault in the config from churning load balancers.
const KEEP_FAILED_MS = 5 * 60_000;

export interface PoolsState {
  pools: Pool[];
  warmClusters: EdgeCluster[];
  clusters: EdgeCluster[];
  /** What the clusters need of the host's room. */
  roomNeed?: RoomNeed;
  /** Since when some pool has been short of its size. */
  shortSince?: number;
  now: number;
}

export interface PoolsPlan {
  remove: Array<{ warmCluster: EdgeCluster; why: string }>;
  /** The pool that gets a new warm cluster now. */
  refill?: Pool;
  isShort: boolean;
}

function ageOf(cluster: EdgeCluster, now: number): number {
  return now - Date.parse(createdAtOf(cluster));
}

function isStarting(cluster: EdgeCluster, now: number): boolean {
  return (
    (cluster.status?.phase ?? 'Provisioning') === 'Provisioning' &&
    !cluster.metadata.deletionTimestamp &&
    ageOf(cluster, now) < STARTING_MS
  );
}

function whyBroken({ status }: EdgeCluster, now: number): string | undefined {
  const stall = status?.conditions.find(
    each => each.type === 'Stalled' && each.status === 'True',
  );
  const isDue =
    stall &&
    (status?.firstReadyAt ||
      now - Date.parse(stall.lastTransitionTime) >= KEEP_FAILED_MS);
  return isDue ? `it is broken: ${stall.message}` : undefined;
}

/** A claim comes before its cluster's object, so for a moment it is the only sign of that create. */
function isJustClaimed(warmCluster: EdgeCluster, now: number): boolean {
  const claim = poolClaimOn(warmCluster);
  return claim !== undefined && now - Date.parse(claim.at) < QUIET_MS;
}

function mayRefill(state: PoolsState, kept: EdgeCluster[]): boolean {
  const { clusters, warmClusters, now, shortSince = now } = state;
  const isHostBusy =
    warmClusters.some(warmCluster => isJustClaimed(warmCluster, now)) ||
    clusters.some(
      cluster => isStarting(cluster, now) || ageOf(cluster, now) < QUIET_MS,
    );
  return (
    !state.roomNeed &&
    kept.filter(warmCluster => isStarting(warmCluster, now)).length <
      MAX_STARTING &&
    (!isHostBusy || now - shortSince >= MAX_YIELD_MS)
  );
}

/** What to do next about a host's unclaimed warm clusters. */
export function planPools(state: PoolsState): PoolsPlan {
  const { pools, warmClusters, now } = state;
  const room = new Map(pools.map(({ shape, size }) => [shape, size]));
  const remove: PoolsPlan['remove'] = [];
  const kept: EdgeCluster[] = [];
  const bestFirst = warmClusters
    .filter(isUnclaimed)
    .sort((a, b) => Number(isClaimable(b)) - Number(isClaimable(a)));
  for (const warmCluster of bestFirst) {
    const left = room.get(poolShapeOf(warmCluster)) ?? 0;
    const why =
      left === 0
        ? 'the config does not ask for it'
        : whyBroken(warmCluster, now);
    if (why) {
      remove.push({ warmCluster, why });
    } else {
      room.set(poolShapeOf(warmCluster), left - 1);
      kept.push(warmCluster);
    }
  }
  // Warm clusters give up their room one at a time, since one may free enough.
  const spare = kept.findLast(({ status }) => status?.apiFirstUpAt);
  const isOneLeaving = warmClusters.some(
    ({ metadata }) => metadata.deletionTimestamp,
  );
  if (
    state.roomNeed === 'short' &&
    spare &&
    remove.length === 0 &&
    !isOneLeaving
  ) {
    remove.push({ warmCluster: spare, why: 'a cluster needs its room' });
  }
  const filled = ({ shape, size }: Pool): number =>
    size - Number(room.get(shape));
  const [emptiest] = pools
    .filter(pool => filled(pool) < pool.size)
    .sort((a, b) => filled(a) - filled(b));
  return {
    remove,
    refill: emptiest && mayRefill(state, kept) ? emptiest : undefined,
    isShort: Boolean(emptiest),
  };
}
