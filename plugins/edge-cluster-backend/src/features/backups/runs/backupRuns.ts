import { DEFAULT_BACKUPS_KEPT } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { BackupStore } from '../store/BackupStore';
import type { Summary } from '../store/format';
import { surplusBackups } from '../store/retention';
import { readerOf } from '../../../hosts/fleet';
import { isLastReason } from '../../../model/backupRules';
import {
  clusterId,
  EdgeCluster,
  StoredStatus,
} from '../../../model/EdgeCluster';
import { runningBackup } from '../../../model/operations';
import type { BackupRun } from '../../../model/storedWork';
import { errorMessage } from '../../../util/errorMessage';
import { notifyOwners, recordOutcome } from '../../../engine/announce';
import {
  logWarning,
  type ReconcileContext,
} from '../../../engine/ReconcileContext';
import type { StatusPatch } from '../../../engine/Step';
import { storeOf } from '../operations/Stage';
import { backedUpSpec } from './backedUpSpec';
import { takeBackup, TooBrokenError } from './takeBackup';

export interface BackupContext extends ReconcileContext {
  store?: BackupStore;
}

export const BACKUP_TASK = 'backup';
const RUNS_REMEMBERED = 5;

export function runsWithout(
  { status }: EdgeCluster,
  { id }: BackupRun,
): BackupRun[] {
  return status?.backups?.runs.filter(run => run.id !== id) ?? [];
}

/** The cluster's runs, with this one as the newest. */
export function runsWith(cluster: EdgeCluster, run: BackupRun): BackupRun[] {
  return [run, ...runsWithout(cluster, run)].slice(0, RUNS_REMEMBERED);
}

/** Writes these fields of `status.backups` now. */
export function checkpointBackups(
  { writer }: ReconcileContext,
  fields: Partial<StoredStatus['backups']>,
  others?: StatusPatch,
): Promise<void> {
  return writer.checkpoint({
    ...others,
    backups: { runs: [], ...writer.cluster.status?.backups, ...fields },
  });
}

async function assertRoom(
  store: BackupStore,
  cluster: EdgeCluster,
  id: string,
  signal: AbortSignal,
): Promise<void> {
  const { maxOnDemand } = store.settings;
  const others = (await store.list(clusterId(cluster), signal)).filter(
    ({ summary }) => summary.reason === 'OnDemand' && summary.id !== id,
  );
  if (others.length >= maxOnDemand) {
    throw new Error(
      `The cluster has reached its limit of ${maxOnDemand} backups taken on demand. Delete one first.`,
    );
  }
}

/** Removes the backups beyond `backup.keep`. It runs only after a success, so that failures never cost a good backup. */
async function prune(
  context: BackupContext,
  newest: string,
  signal: AbortSignal,
): Promise<void> {
  const { cluster } = context.writer;
  const store = storeOf(context);
  await store.removeLeftoversBeside(newest, signal);
  const entries = await store.list(clusterId(cluster), signal);
  for (const id of surplusBackups(
    entries,
    cluster.spec.backup?.keep ?? DEFAULT_BACKUPS_KEPT,
  )) {
    if (!readerOf(context.hosts, id)) {
      await store.remove(id, signal);
      await recordOutcome(context, cluster, {
        eventId: 'prune-backup',
        reason: 'BackupPruned',
        did: `pruned the backup ${id}`,
      });
    }
  }
}

async function takeAndPrune(
  context: BackupContext,
  { id, reason, createdAt }: BackupRun,
  signal: AbortSignal,
): Promise<Summary> {
  const { host, objects } = context;
  const { cluster } = context.writer;
  const store = storeOf(context);
  if (reason === 'OnDemand') {
    await assertRoom(store, cluster, id, signal);
  }
  const spec = await backedUpSpec(context, cluster, objects);
  const summary = await takeBackup(
    { store, host, objects, cluster, spec, run: { id, reason, createdAt } },
    signal,
  );
  await prune(context, id, signal).catch(error =>
    logWarning(host, cluster, 'Cannot prune old backups', error),
  );
  return summary;
}

async function announceEnd(
  context: BackupContext,
  { id, reason, message: failure, isTooBroken }: BackupRun,
): Promise<void> {
  const { cluster } = context.writer;
  const { name } = cluster.metadata;
  await recordOutcome(context, cluster, {
    eventId: 'finish-backup',
    reason: failure ? 'BackupFailed' : 'BackedUp',
    did: `${failure ? 'could not take' : 'took'} the backup ${id}`,
    failure,
  });
  const about = { topic: 'Cluster backups', scope: 'backup' };
  const isLast = isLastReason(reason);
  // The deletion itself tells of a cluster that is too broken. It retries any other failure, which the owners hear of once.
  const isTold =
    isLast && (isTooBroken || cluster.status?.backups?.deletion?.failure);
  if (failure && !isTold) {
    const sequel = isLast
      ? 'Its deletion waits until one succeeds, or until it is deleted again without a backup.'
      : 'Its earlier backups are kept.';
    await notifyOwners(context, cluster, {
      ...about,
      title: `A backup of the cluster ${name} has failed`,
      description: `${sequel} The cause: ${failure}`,
    });
  } else if (
    !failure &&
    !isLast &&
    cluster.status?.backups?.runs[1]?.phase === 'Failed'
  ) {
    // This takes the place of the notification of that failure.
    await notifyOwners(context, cluster, {
      ...about,
      title: `Backups of the cluster ${name} work again`,
      description: `The backup ${id} has been taken.`,
      severity: 'normal',
    });
  }
}

/** Starts or follows the run that the status has as running, and records its end. */
export async function advanceRun(context: BackupContext): Promise<void> {
  const { writer, runtime } = context;
  const run = runningBackup(writer.cluster);
  const task =
    run &&
    runtime.tasks.run(BACKUP_TASK, run.id, signal =>
      takeAndPrune(context, run, signal),
    );
  if (!run || !task || task.state === 'running') {
    return;
  }
  const error = task.state === 'failed' ? task.error : undefined;
  const ended: BackupRun = {
    ...run,
    phase: error ? 'Failed' : 'Completed',
    message: error && errorMessage(error),
    isTooBroken: error instanceof TooBrokenError || undefined,
  };
  // The end is announced before it is recorded: after a crash it is better said twice than not at all.
  await announceEnd(context, ended);
  await checkpointBackups(
    context,
    {
      runs: runsWith(writer.cluster, ended),
      ...(!error && run.upgradeTo && { coversUpgradeTo: run.upgradeTo }),
    },
    task.state === 'done'
      ? { lastBackup: { id: run.id, completedAt: task.result.completedAt } }
      : {},
  );
}

/** Records a run, with these other fields, and starts it. */
export async function startRun(
  context: BackupContext,
  run: BackupRun,
  fields?: Partial<StoredStatus['backups']>,
): Promise<void> {
  await checkpointBackups(context, {
    ...fields,
    runs: runsWith(context.writer.cluster, run),
  });
  // An earlier attempt may have had the same id.
  context.runtime.tasks.cancel(BACKUP_TASK);
  await advanceRun(context);
}
