// A watcher that has seen a later revision than the restored one would never learn of the restore.

const REVISIONS_PER_MS = 100;
const LEAST_BUMP = 1_000_000;
const MARGIN = 1_000;
const GUESSED_WRITES_PER_SECOND = 10;
const MOST_WRITES = 200_000;

/** Goes by the clock, which no datastore outruns. So it is past every earlier restore's too, also of a cluster that is lost. */
export function clockRevision(backup: number, now: number): number {
  return Math.max(now * REVISIONS_PER_MS, backup + LEAST_BUMP);
}

/** For etcd 3.4, where each revision takes a write. `present` is that of the data being replaced, if it can be asked. */
export function writtenRevision(
  backup: number,
  ageMs: number,
  present: number = backup +
    Math.ceil((ageMs / 1000) * GUESSED_WRITES_PER_SECOND),
): number {
  return Math.min(Math.max(present, backup) + MARGIN, backup + MOST_WRITES);
}
