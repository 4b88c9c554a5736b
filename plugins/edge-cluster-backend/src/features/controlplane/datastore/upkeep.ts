import { toError } from '@backstage/errors';
import type { MemberStatus } from './DatastoreMember';
import { errorMessage } from '../../../util/errorMessage';
import { stalled, StepContext, NotReady } from '../../../engine/Step';
import type { Datastore, Inspection } from './Datastore';

const TASK = 'upkeep';
const MIB = 1024 ** 2;
const ALWAYS_WORTH_BYTES = 100 * MIB;
const NEARLY_FULL = 0.8;
// Below the quota itself, or the next few writes would fill it again.
const ROOM_AGAIN = 0.9;
const FULL_RECHECK_MS = 10_000;

export function isFull({ alarms }: Inspection): boolean {
  return alarms.some(({ alarm }) => alarm === 'NOSPACE');
}

/** A member serves nothing while it is defragmented, so that must win much, or win it where room is short. */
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

export function fullTrouble({ plan }: StepContext, quota: number): NotReady {
  const grow = plan.spec.storage.ephemeral ? '' : 'Raise storage.size, or ';
  return {
    ...stalled(
      'DatastoreFull',
      `The datastore has reached its quota of ${Math.round(
        quota / MIB,
      )} MiB, and refuses writes. ${grow}${
        grow ? 'delete' : 'Delete'
      } objects in the cluster; writes then resume by themselves.`,
    ),
    recheckInMs: FULL_RECHECK_MS,
  };
}

async function doNext(
  { runtime, record }: StepContext,
  datastore: Datastore,
  inspection: Inspection,
  quota: number,
): Promise<boolean> {
  const { leader, statuses, alarms } = inspection;
  const { unreclaimed } = runtime;
  const due = nextToDefragment(statuses, quota, unreclaimed);
  if (due !== undefined) {
    unreclaimed.delete(due);
    await (await datastore.member(due)).defragment();
    record.datastore &&= {
      ...record.datastore,
      defragmentedAt: new Date().toISOString(),
    };
    return true;
  }
  if (!isFull(inspection)) {
    return false;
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
    return true;
  }
  // The API server's own compaction begins with a write, which a full datastore refuses.
  if (!(await etcd.compact(String(statuses.get(leader)?.revision)))) {
    return false;
  }
  // etcd counts freed pages only after further writes.
  statuses.forEach((_, ordinal) => unreclaimed.add(ordinal));
  return true;
}

/**
 * Does the next piece of upkeep on a datastore whose members all work, and says whether there was any.
 * One piece a run, so that the next starts only once every member answers again.
 */
export async function maintain(
  context: StepContext,
  datastore: Datastore,
  inspection: Inspection,
  quota: number,
): Promise<boolean> {
  const { runtime, cluster, details } = context;
  // Each try pauses a member, so a failure is remembered, and a success is not.
  const outcome = await runtime.cached(
    TASK,
    [cluster.metadata.generation, quota],
    () => doNext(context, datastore, inspection, quota).catch(toError),
  );
  if (typeof outcome === 'boolean') {
    runtime.forget(TASK);
    return outcome;
  }
  details.set('DatastoreChecked', {
    reason: 'UpkeepFailed',
    message: `The datastore's upkeep has failed, and is tried again in five minutes: ${errorMessage(
      outcome,
    )}`,
  });
  return false;
}
