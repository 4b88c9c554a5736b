import { scheduleOf } from '../../../model/backupRules';
import type { EdgeCluster } from '../../../model/EdgeCluster';
import {
  BACKUP_REQUEST_ANNOTATION,
  isBusy,
  pendingBackup,
  runningBackup,
} from '../../../model/operations';
import { advanceRun, type BackupContext, runsWith } from './backupRuns';
import { dueBackup, nextScheduled } from './dueBackup';
import { recordOwnership } from './recordOwnership';

/** Records the schedule, and the run that is due. A run is recorded before it starts, so that after a crash it is done again under its id. */
function recordDue(context: BackupContext): Promise<void> {
  const { settings, writer } = context;
  const { cluster } = writer;
  const { spec, status } = cluster;
  const now = new Date();
  const due = runningBackup(cluster)
    ? undefined
    : dueBackup(cluster, settings, now);
  const schedule = scheduleOf(cluster, settings);
  const holderHash = recordOwnership(context, cluster);
  const runs = due ? runsWith(cluster, due) : status?.backups?.runs ?? [];
  // An upgrade that was taken back needs a new backup when it is tried again.
  const covered = status?.backups?.coversUpgradeTo;
  const coversUpgradeTo =
    covered === (spec.version ?? status?.acceptedSpec?.version)
      ? covered
      : undefined;
  return writer.checkpoint({
    nextBackupAt: nextScheduled(
      cluster,
      settings,
      now,
      due?.reason === 'Scheduled',
    ),
    backups:
      runs.length > 0 || schedule || holderHash
        ? { ...status?.backups, coversUpgradeTo, schedule, holderHash, runs }
        : undefined,
  });
}

/** Ends the backup that has finished, and starts the one that is due. It needs no step, so a stalled cluster has backups too. */
export async function reconcileBackups(context: BackupContext): Promise<void> {
  const { writer } = context;
  if (!writer.cluster.status) {
    return;
  }
  await advanceRun(context);
  await recordDue(context);
  await advanceRun(context);
  if (!pendingBackup(writer.cluster)) {
    await writer.removeAnnotation(BACKUP_REQUEST_ANNOTATION);
  }
}

/** The time until the next scheduled backup. Infinity for an overdue one that waits for other work, whose end starts a reconcile. */
export function msUntilBackup(cluster: EdgeCluster): number {
  const { nextBackupAt = '', apiFirstUpAt } = cluster.status ?? {};
  const leftMs = (Date.parse(nextBackupAt) || Infinity) - Date.now();
  const isHeld = isBusy(cluster) || runningBackup(cluster) || !apiFirstUpAt;
  return isHeld && leftMs <= 0 ? Infinity : Math.max(leftMs, 1_000);
}
