import type { DatastoreStatus } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { ClusterPlan } from '../../../distributions/Distribution';
import { type NotReady, stalled, waiting } from '../../../engine/results';
import { podName } from '../../../model/names';
import { errorMessage } from '../../../util/errorMessage';
import { MIB } from '../../../util/units';
import type { Inspection } from './Datastore';
import { type Membership, whyMembersWait } from './membership';
import type { MemberSlot } from './nextChange';
import { isFull } from './upkeep';
import type { Volumes } from './volumes';

const NEAR_QUOTA_POLL_MS = 10_000;
const BUSY_BYTES_PER_SECOND = 2 * MIB;

/** What one reconcile knows of the datastore. */
export interface DatastoreState {
  volumes: Volumes;
  /** etcd's own account. Absent if no member is ready, or if asking failed with `error`. */
  inspection?: Inspection;
  error?: Error;
  /** The StatefulSet is being made anew with a larger volume size, while its pods run on. */
  isRecreating: boolean;
  membership?: Membership;
  /** How many pods there are to be. */
  replicas: number;
  voters: number;
  readyPods: number;
  /** The datastore has one member, and is to keep it. */
  isSingle: boolean;
  allAnswer: boolean;
}

/** No event reports a datastore's growth, so its size is polled before a busy writer could have filled the quota. */
export function sizePollMs(
  status: DatastoreStatus | undefined,
): number | undefined {
  const { sizeBytes = 0, quotaBytes } = status ?? {};
  if (!quotaBytes) {
    return undefined;
  }
  return sizeBytes > quotaBytes * 0.6
    ? NEAR_QUOTA_POLL_MS
    : ((quotaBytes - sizeBytes) / BUSY_BYTES_PER_SECOND) * 1000;
}

export function datastoreStatus(
  last: DatastoreStatus | undefined,
  { inspection, volumes, voters, readyPods }: DatastoreState,
): DatastoreStatus {
  const size =
    inspection &&
    Math.max(...[...inspection.statuses.values()].map(each => each.fileBytes));
  // The size is recorded only when it has moved, so that an idle cluster writes nothing.
  const hasMoved =
    size &&
    (!last?.sizeBytes ||
      Math.abs(size - last.sizeBytes) >= volumes.quota / 100);
  return {
    ...last,
    sizeBytes: hasMoved ? size : last?.sizeBytes,
    quotaBytes: volumes.quota,
    volumeSize: volumes.size,
    members: voters,
    ready: Math.min(readyPods, voters),
  };
}

export function unreachable({ error }: DatastoreState): NotReady | undefined {
  return (
    error &&
    waiting(
      'DatastoreUnreachable',
      `The backend cannot ask the datastore about itself: ${errorMessage(
        error,
      )}`,
    )
  );
}

type DiskOf = (ordinal: number) => MemberSlot['disk'];

/** Stalls if too few members still have data for the others to be rebuilt from. */
function dataLost(
  { namespace }: ClusterPlan,
  { voters, replicas }: DatastoreState,
  diskOf: DiskOf,
): NotReady | undefined {
  const ordinals = Array.from({ length: replicas }, (_, ordinal) => ordinal);
  const lost = ordinals.filter(ordinal =>
    ['empty', 'lost'].includes(diskOf(ordinal)),
  );
  if (lost.length === 0 || replicas - lost.length > voters / 2) {
    return undefined;
  }
  const names = lost.map(ordinal => podName('datastore', ordinal)).join(', ');
  const refusal =
    lost.length < replicas
      ? 'What is left may lack the latest writes, so it is not started alone.'
      : 'It is not started empty.';
  return stalled(
    'DataLost',
    `The datastore has lost the data of ${names}, in the namespace ${namespace}. ${refusal} Put a volume with the data back, restore a backup, or delete the cluster.`,
  );
}

function full({ spec }: ClusterPlan, quota: number): NotReady {
  const remedy = spec.storage.ephemeral
    ? 'Delete'
    : 'Raise storage.size, or delete';
  const message = `The datastore has reached its quota of ${Math.round(
    quota / MIB,
  )} MiB, and refuses writes. ${remedy} objects in the cluster; writes then resume by themselves.`;
  return {
    ...stalled('DatastoreFull', message),
    recheckInMs: NEAR_QUOTA_POLL_MS,
  };
}

/** The one cause to show for a datastore that is not ready. `pods` is what its pods say. */
export function datastoreTrouble(
  plan: ClusterPlan,
  state: DatastoreState,
  pods: NotReady | undefined,
  diskOf: DiskOf,
): NotReady | undefined {
  const { inspection, volumes, membership, isSingle } = state;
  const mostTellingFirst = [
    !inspection && dataLost(plan, state, diskOf),
    volumes.trouble?.outcome === 'stalled' && volumes.trouble,
    whyMembersWait(membership, pods),
    volumes.trouble,
    inspection && isFull(inspection) && full(plan, volumes.quota),
    // A single member is judged by its pod alone, so a backend that cannot reach it holds nothing up.
    !isSingle && unreachable(state),
  ];
  return mostTellingFirst.find(Boolean) || undefined;
}
