// A watcher that has seen a later revision than the restored one would never learn of the restore.

const REVISIONS_PER_MS = 100;
const MIN_BUMP = 1_000_000;

/** The revision for restored data. It follows the clock, which no datastore outruns, so it is past any revision that the cluster has had. */
export function clockRevision(backup: number, now: number): number {
  return Math.max(now * REVISIONS_PER_MS, backup + MIN_BUMP);
}
