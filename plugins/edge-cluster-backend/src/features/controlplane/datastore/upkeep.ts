import { type NotReady, waiting } from '../../../engine/results';
import type { MemberStatus } from './DatastoreMember';
import { errorMessage } from '../../../util/errorMessage';
import { StepContext } from '../../../engine/Step';
import { MIB } from '../../../util/units';
import type { Datastore, Inspection } from './Datastore';

const TASK = 'upkeep';
const ALWAYS_WORTH_BYTES = 100 * MIB;
const NEARLY_FULL = 0.8;
// The alarm is cleared only below this share of the quota, or the next few writes would raise it again.
const ROOM_AGAIN = 0.9;

export function isFull({ alarms }: Inspection): boolean {
  return alarms.some(({ alarm }) => alarm === 'NOSPACE');
}

/** A member serves nothing while it is defragmented, so defragmenting must free much, or free it where room is short. */
function isWorthDefragmenting(
  { fileBytes, usedBytes }: MemberStatus,
  quota: number,
): boolean {
  const free = fileBytes - usedBytes;
  return (
    free >= Math.min(ALWAYS_WORTH_BYTES, quota / 10) &&
    (free >= fileBytes / 2 || fileBytes >= quota * NEARLY_FULL)
  );
}

/** The leader goes last, since its pause holds up every write. */
export function nextToDefragment(
  statuses: Inspection['statuses'],
  quota: number,
  compacted: ReadonlySet<number>,
): number | undefined {
  const [due] = [...statuses]
    .filter(
      ([ordinal, status]) =>
        compacted.has(ordinal) || isWorthDefragmenting(status, quota),
    )
    .sort(
      ([a, first], [b, second]) =>
        Number(first.isLeader) - Number(second.isLeader) || a - b,
    );
  return due?.[0];
}

/** The members that have been compacted, and not defragmented since. */
class Compacted {
  readonly ordinals = new Set<number>();
}

export interface Upkeep {
  didWork?: boolean;
  defragmentedAt?: string;
  failure?: NotReady;
}

async function doNext(
  { runtime }: StepContext,
  datastore: Datastore,
  inspection: Inspection,
  quota: number,
): Promise<Upkeep> {
  const { leader, statuses, alarms } = inspection;
  const compacted = runtime.state(Compacted).ordinals;
  const due = nextToDefragment(statuses, quota, compacted);
  if (due !== undefined) {
    compacted.delete(due);
    await (await datastore.member(due)).defragment();
    return { didWork: true, defragmentedAt: new Date().toISOString() };
  }
  if (!isFull(inspection)) {
    return {};
  }
  const etcd = await datastore.member(leader);
  if (
    [...statuses.values()].every(
      ({ fileBytes }) => fileBytes < quota * ROOM_AGAIN,
    )
  ) {
    for (const raised of alarms.filter(({ alarm }) => alarm === 'NOSPACE')) {
      await etcd.disarm(raised);
    }
    return { didWork: true };
  }
  // The API server's own compaction begins with a write, which a full datastore refuses.
  const didWork = await etcd.compact(String(statuses.get(leader)?.revision));
  if (didWork) {
    // etcd reports freed pages only after further writes, so every member is defragmented whatever it reports.
    statuses.forEach((_, ordinal) => compacted.add(ordinal));
  }
  return { didWork };
}

/**
 * Compacts, defragments or clears an alarm, in a datastore whose members all work.
 * It does one of these in a reconcile, so that the next starts only once every member answers again.
 */
export async function maintain(
  context: StepContext,
  datastore: Datastore,
  inspection: Inspection,
  quota: number,
): Promise<Upkeep> {
  const { runtime, cluster } = context;
  const failed = (error: unknown): Upkeep => ({
    failure: waiting(
      'UpkeepFailed',
      `The datastore's upkeep has failed, and is tried again in five minutes: ${errorMessage(
        error,
      )}`,
    ),
  });
  // Each try pauses a member, so a failure stays cached, and holds off the next try.
  const upkeep = await runtime.cached(
    TASK,
    [cluster.metadata.generation, quota],
    () => doNext(context, datastore, inspection, quota).catch(failed),
  );
  if (!upkeep.failure) {
    runtime.invalidate(TASK);
  }
  return upkeep;
}
