import { createdAtOf, EdgeCluster } from '../../../model/EdgeCluster';
import {
  isClaimable,
  isUnclaimed,
  shapeOfMember,
} from '../../../model/members';
import type { RoomNeed } from '../../controlplane/capacity/precedence';
import type { Pool } from './Pool';

/** docs/pools.md states these. */
const MAX_STARTING = 2;
// A start that takes longer is waiting for something, and no longer competes with others.
const STARTING_MS = 2 * 60_000;
// A request is followed by others, such as for a kubeconfig.
const QUIET_MS = 5_000;
const MAX_YIELD_MS = 60_000;
// Leaves time to see why it failed, and keeps a fault in the config from churning load balancers.
const KEEP_FAILED_MS = 5 * 60_000;

export interface PoolsState {
  pools: Pool[];
  members: EdgeCluster[];
  clusters: EdgeCluster[];
  /** What the clusters need of the host's room. */
  roomNeed?: RoomNeed;
  /** Since when some member has been missing. */
  shortSince?: number;
  now: number;
}

export interface PoolsPlan {
  remove: Array<{ member: EdgeCluster; why: string }>;
  /** The pool that gets a member now. */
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

function mayRefill(state: PoolsState, kept: EdgeCluster[]): boolean {
  const { clusters, now, shortSince = now } = state;
  const isHostBusy = clusters.some(
    cluster => isStarting(cluster, now) || ageOf(cluster, now) < QUIET_MS,
  );
  return (
    !state.roomNeed &&
    kept.filter(member => isStarting(member, now)).length < MAX_STARTING &&
    (!isHostBusy || now - shortSince >= MAX_YIELD_MS)
  );
}

/** What to do next about a host's unclaimed members. */
export function planPools(state: PoolsState): PoolsPlan {
  const { pools, members, now } = state;
  const room = new Map(pools.map(({ shape, size }) => [shape, size]));
  const remove: PoolsPlan['remove'] = [];
  const kept: EdgeCluster[] = [];
  const bestFirst = members
    .filter(isUnclaimed)
    .sort((a, b) => Number(isClaimable(b)) - Number(isClaimable(a)));
  for (const member of bestFirst) {
    const left = room.get(shapeOfMember(member)) ?? 0;
    const why =
      left === 0 ? 'the config does not ask for it' : whyBroken(member, now);
    if (why) {
      remove.push({ member, why });
    } else {
      room.set(shapeOfMember(member), left - 1);
      kept.push(member);
    }
  }
  // One at a time, since each may free enough.
  const spare = kept.findLast(({ status }) => status?.apiFirstUpAt);
  const isOneLeaving = members.some(
    ({ metadata }) => metadata.deletionTimestamp,
  );
  if (
    state.roomNeed === 'short' &&
    spare &&
    remove.length === 0 &&
    !isOneLeaving
  ) {
    remove.push({ member: spare, why: 'a cluster needs its room' });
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
