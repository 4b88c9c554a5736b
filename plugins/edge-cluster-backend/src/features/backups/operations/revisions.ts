// A watcher that has seen a later revision than the restored one would never learn of the restore.

const REVISIONS_PER_MS = 100;
const MIN_BUMP = 1_000_000;

/** Goes by the clock, which no datastore outruns. So it is past every earlier restore's too, also of a cluster that is lost. */
export function clockRevision(backup: number, now: number): number {
  return Math.max(now * REVISIONS_PER_MS, backup + MIN_BUMP);
}
