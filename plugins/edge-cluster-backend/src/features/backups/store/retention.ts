import { parseDurationSeconds } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { BackupSettings } from '../../../config/backupsSchema';
import { isLastReason, isSafetyReason } from '../../../model/backupRules';
import type { Summary } from './format';
import { Entry, isUsable } from './StoreIndex';

type Retention = Pick<BackupSettings, 'safetyRetention'>;

/**
 * The ids to prune from one cluster's backups, which come newest first. Each reason has its own count.
 * Those taken on demand stay, and those that lapse. So do those that are not whole or that no key opens, which do not count either.
 */
export function surplusBackups(entries: Entry[], keep: number): string[] {
  const counts = new Map<string, number>();
  return entries
    .filter(isUsable)
    .flatMap(({ summary: { id, reason }, spec }) => {
      if (reason === 'OnDemand' || isSafetyReason(reason)) {
        return [];
      }
      // Daily backups that nobody asked for must not push out those of a schedule that an owner once had.
      const kind =
        reason === 'Scheduled' && spec?.backup?.schedule === undefined
          ? 'Daily'
          : reason;
      const count = (counts.get(kind) ?? 0) + 1;
      counts.set(kind, count);
      return count > keep ? [id] : [];
    });
}

/** When a backup lapses. Only one from before a restore, a delete or an expiry does. */
export function lapseTime(
  { reason, completedAt }: Pick<Summary, 'reason' | 'completedAt'>,
  { safetyRetention }: Retention,
): string | undefined {
  const keptMs = Number(parseDurationSeconds(safetyRetention)) * 1000;
  return isSafetyReason(reason)
    ? new Date(Date.parse(completedAt) + keptMs).toISOString()
    : undefined;
}

export interface LapseFacts extends Retention {
  now: Date;
  /** Whether the cluster exists, or may on a host that cannot be asked. */
  mayExist: boolean;
  isBeingRead(id: string): boolean;
}

/** Which of one cluster's backups have lapsed. They come newest first, and are returned in the order to remove them in. */
export function lapsedBackups(entries: Entry[], facts: LapseFacts): Entry[] {
  // The summary of one that no key opens may be forged.
  const vouched = entries.filter(({ spec }) => spec);
  const newest = vouched.find(isUsable);
  const isFree = ({ summary }: Entry): boolean =>
    !facts.isBeingRead(summary.id);
  const lapsed = vouched.filter(
    entry =>
      Date.parse(lapseTime(entry.summary, facts) ?? '') <=
        facts.now.getTime() &&
      !(facts.mayExist && entry === newest) &&
      isFree(entry),
  );
  if (
    !newest ||
    !lapsed.includes(newest) ||
    !isLastReason(newest.summary.reason)
  ) {
    return lapsed;
  }
  // Nobody asked for these, so they do not outlast the way back. The last backup goes after them, since it is what calls for their removal.
  const daily = vouched.filter(
    ({ summary, spec }) =>
      summary.reason === 'Scheduled' && spec?.backup?.schedule === undefined,
  );
  const others = lapsed.filter(entry => entry !== newest);
  return daily.every(isFree) ? [...others, ...daily, newest] : others;
}
