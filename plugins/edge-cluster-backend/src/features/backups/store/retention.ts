import type { BackupSettings } from '../../../config/backupsSchema';
import { isLastReason, isSafetyReason } from '../../../model/backupRules';
import type { Summary } from './format';
import { Entry, isRestorable } from './StoreIndex';

type Retention = Pick<BackupSettings, 'safetyRetentionMs'>;

/**
 * The ids to prune from one cluster's backups, which come newest first. Each reason keeps its own `keep` newest.
 * On-demand backups, safety backups and unusable backups are neither pruned nor counted.
 */
export function surplusBackups(entries: Entry[], keep: number): string[] {
  const counts = new Map<string, number>();
  return entries
    .filter(isRestorable)
    .flatMap(({ summary: { id, reason }, spec }) => {
      if (reason === 'OnDemand' || isSafetyReason(reason)) {
        return [];
      }
      // Default daily backups must not push out those from a schedule that the owner once set.
      const kind =
        reason === 'Scheduled' && spec?.backup?.schedule === undefined
          ? 'Daily'
          : reason;
      const count = (counts.get(kind) ?? 0) + 1;
      counts.set(kind, count);
      return count > keep ? [id] : [];
    });
}

/** When a backup lapses. Only a safety backup does: one from before a restore, a delete or an expiry. */
export function lapseTime(
  { reason, completedAt }: Pick<Summary, 'reason' | 'completedAt'>,
  { safetyRetentionMs }: Retention,
): string | undefined {
  return isSafetyReason(reason)
    ? new Date(Date.parse(completedAt) + safetyRetentionMs).toISOString()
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
  // The summary of a backup that no key opens may be forged.
  const vouched = entries.filter(({ spec }) => spec);
  const newest = vouched.find(isRestorable);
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
  // A deleted cluster's default daily backups go with its last backup. That one is removed last, so that an interrupted removal is repeated.
  const daily = vouched.filter(
    ({ summary, spec }) =>
      summary.reason === 'Scheduled' && spec?.backup?.schedule === undefined,
  );
  const others = lapsed.filter(entry => entry !== newest);
  return daily.every(isFree) ? [...others, ...daily, newest] : others;
}
