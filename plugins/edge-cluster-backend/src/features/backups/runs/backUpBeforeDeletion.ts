import { lapseTime } from '../store/retention';
import { newBackupId } from '../../../model/backupIds';
import {
  breakageOf,
  isLastReason,
  noBackupSince,
  safetyBackupOf,
} from '../../../model/backupRules';
import { clusterId, EdgeCluster, isAsleep } from '../../../model/EdgeCluster';
import {
  pendingBackup,
  runningBackup,
  skipsLastBackup,
} from '../../../model/operations';
import type { BackupRun, Deletion } from '../../../model/storedWork';
import { formatTime, recordOutcome } from '../../../engine/announce';
import {
  type Done,
  DONE,
  type NotReady,
  type Result,
  stalled,
  waiting,
} from '../../../engine/results';
import { type PodScope, podScope, setOf } from '../../../engine/workloads/pods';
import {
  disconnect,
  scale,
  stopComponent,
  stopSharedNodes,
} from '../../../engine/workloads/stopPods';
import { Kinds } from '../../../kube/objects';
import { lastBackupOf } from '../../../model/lastBackup';
import { COMPONENT_LABEL } from '../../../model/names';
import { isDeletedByExpiry, tellOfDeletion } from '../deletionNotice';
import { RESTORE_TASK } from '../restore/fillVolume';
import {
  advanceRun,
  BACKUP_TASK,
  type BackupContext,
  checkpointBackups,
  runsWithout,
  startRun,
} from './backupRuns';
import { findIdentity, hasReadyMember, NO_IDENTITY } from './takeBackup';

// A cluster that is being deleted gets one last backup, with its servers stopped. No step runs meanwhile, since its
// spec may be invalid. Each decision is written to `status.backups.deletion` before it is acted on, so that another
// backend can go on from there.

// A server on a node that has died never stops, so the backup is taken without waiting longer.
const STOP_TIMEOUT_MS = 120_000;
const START_TIMEOUT_MS = 120_000;
const MIN_RETRY_MS = 10_000;
const MAX_RETRY_MS = 5 * 60_000;

function lastRunOf({ status }: EdgeCluster): BackupRun | undefined {
  return status?.backups?.runs.find(({ reason }) => isLastReason(reason));
}

function failed(cause: string): NotReady {
  return stalled(
    'BackupFailed',
    `The deletion waits for a last backup, which has failed and is tried again. To go without, delete it again with skipBackup. The cause: ${cause}`,
  );
}

/** Tells the owners what they need to know, and records that the cluster may be torn down. */
async function conclude(
  context: BackupContext,
  message: string,
  isBroken?: boolean,
): Promise<Done> {
  const { cluster } = context.writer;
  const noBackup =
    lastRunOf(cluster)?.phase === 'Completed' ? undefined : message;
  // The outcome is announced before it is recorded: after a crash it is better said twice than not at all.
  if (isBroken) {
    await recordOutcome(context, cluster, {
      eventId: 'finish-backup',
      reason: 'BackupFailed',
      did: 'went on with the deletion without a last backup',
      failure: message,
    });
  }
  if (isBroken || isDeletedByExpiry(cluster)) {
    const earlier =
      noBackup && lastBackupOf(cluster)
        ? ' It can be brought back from an earlier backup, on the fleet page.'
        : '';
    await tellOfDeletion(context, cluster, message + earlier);
  }
  const since =
    cluster.status?.backups?.deletion?.since ?? new Date().toISOString();
  await checkpointBackups(context, {
    deletion: { since, isDone: true, noBackup },
  });
  return DONE;
}

function giveUp(context: BackupContext, cause: string): Promise<Done> {
  context.runtime.tasks.cancelAll();
  return conclude(context, noBackupSince(cause).message, true);
}

function wayBack(
  { settings: { backups }, writer }: BackupContext,
  { id, reason, createdAt }: BackupRun,
): string {
  const completedAt =
    writer.cluster.status?.lastBackup?.completedAt ?? createdAt;
  const until = backups && lapseTime({ reason, completedAt }, backups);
  return `Until ${
    until && formatTime(until)
  } it can be brought back from its last backup, ${id}, on the fleet page. Workloads' volumes are not in that.`;
}

/** Starts the datastore if it is stopped. Returns false if it has no volume left to start on. */
async function startDatastore(
  cluster: EdgeCluster,
  pods: PodScope,
): Promise<boolean> {
  if ((await setOf(pods, 'datastore'))?.spec?.replicas !== 0) {
    return true;
  }
  const claims = await pods.objects.list(
    Kinds.PersistentVolumeClaim,
    pods.plan.namespace,
  );
  const hasData = claims.some(
    ({ metadata }) => metadata.labels?.[COMPONENT_LABEL] === 'datastore',
  );
  if (hasData) {
    await scale(pods, 'datastore', cluster.status?.datastore?.members || 1);
  }
  return hasData;
}

/** Starts the last backup once the servers have stopped and the datastore runs, and retries it after a failure. */
async function takeLast(
  context: BackupContext,
  pods: PodScope,
  isStopped: boolean,
): Promise<Result> {
  const { cluster } = context.writer;
  const deletion = cluster.status?.backups?.deletion as Deletion;
  const { since, wasAsleep, failure, retryAt } = deletion;
  const last = lastRunOf(cluster);
  const now = new Date();
  const waitedMs = now.getTime() - Date.parse(since);
  const running = failure
    ? failed(failure)
    : waiting('BackingUp', 'Taking a last backup.');
  if (last?.phase === 'Running') {
    return running;
  }
  if (!isStopped && waitedMs < STOP_TIMEOUT_MS) {
    return {
      ...waiting('Stopping', 'Stopping writes for a last backup.'),
      recheckInMs: STOP_TIMEOUT_MS - waitedMs,
    };
  }
  // A sleeping cluster has its data, although the host may have no room to start its datastore.
  if (wasAsleep && !(await hasReadyMember(pods))) {
    const recheckInMs = START_TIMEOUT_MS - waitedMs;
    return recheckInMs > 0
      ? {
          ...waiting(
            'StartingDatastore',
            'Starting the datastore for a last backup.',
          ),
          recheckInMs,
        }
      : failed('the datastore of the sleeping cluster does not start');
  }
  // The deletion goes without a backup only if the cluster was awake, no attempt failed for another cause, and a person asked for it.
  const mayOnlyBeDown = wasAsleep || failure || isDeletedByExpiry(cluster);
  if (last?.isTooBroken && !mayOnlyBeDown) {
    return giveUp(context, String(last.message));
  }
  const leftMs = retryAt
    ? Date.parse(retryAt) - now.getTime()
    : Math.min(Math.max(waitedMs / 4, MIN_RETRY_MS), MAX_RETRY_MS);
  if (last && leftMs > 0) {
    const retry = {
      failure: last.message,
      retryAt: new Date(now.getTime() + leftMs).toISOString(),
    };
    await checkpointBackups(context, { deletion: { ...deletion, ...retry } });
    return { ...failed(String(last.message)), recheckInMs: leftMs };
  }
  // A retry keeps the id, so it finds a backup that was stored although the store's answer was lost.
  const run: BackupRun = {
    id: last?.id ?? newBackupId(clusterId(cluster), now),
    createdAt: last?.createdAt ?? now.toISOString(),
    reason: isDeletedByExpiry(cluster) ? 'Expiry' : 'Delete',
    phase: 'Running',
  };
  await startRun(context, run, {
    deletion: { ...deletion, retryAt: undefined },
  });
  return running;
}

/** Stops writes, finishes a backup that was accepted before the deletion, and then takes the last one. */
async function backUp(
  context: BackupContext,
  isLastPlanned: boolean,
): Promise<Result> {
  const { objects, runtime } = context;
  const { cluster } = context.writer;
  const pods = podScope(cluster, objects);
  if (!(await findIdentity(cluster, objects))) {
    return giveUp(context, NO_IDENTITY);
  }
  if (isLastPlanned && !cluster.status?.backups?.deletion) {
    // A cluster that has only just been told to wake still has its datastore stopped.
    const wasAsleep =
      isAsleep(cluster) ||
      (await setOf(pods, 'datastore'))?.spec?.replicas === 0;
    await checkpointBackups(context, {
      deletion: { since: new Date().toISOString(), wasAsleep },
    });
  }
  disconnect(context, cluster);
  runtime.tasks.cancel(RESTORE_TASK);
  await scale(pods, 'worker', 0);
  await stopSharedNodes(pods);
  const isStopped = !(await stopComponent(pods, 'server'));
  if (!(await startDatastore(cluster, pods))) {
    return giveUp(context, 'its datastore has no volume');
  }
  const running = runningBackup(cluster);
  const earlier = running ?? pendingBackup(cluster);
  if (!earlier || earlier === lastRunOf(cluster)) {
    return takeLast(context, pods, isStopped);
  }
  if (!running) {
    await startRun(context, earlier);
  }
  return waiting('BackingUp', `Finishing the backup ${earlier.id}.`);
}

/** Done once the cluster has its last backup, or can have none. */
export async function backUpBeforeDeletion(
  context: BackupContext,
): Promise<Result> {
  const { writer, runtime, settings, store } = context;
  if (writer.cluster.status?.backups?.deletion?.isDone) {
    return DONE;
  }
  const unwanted = skipsLastBackup(writer.cluster) && lastRunOf(writer.cluster);
  if (unwanted && unwanted.phase === 'Running') {
    runtime.tasks.cancel(BACKUP_TASK);
    await checkpointBackups(context, {
      runs: runsWithout(writer.cluster, unwanted),
    });
  }
  await advanceRun(context);
  const { cluster } = writer;
  const last = lastRunOf(cluster);
  if (last?.phase === 'Completed') {
    return conclude(context, wayBack(context, last));
  }
  const { planned, message } = safetyBackupOf(cluster, settings);
  if (planned || pendingBackup(cluster) || runningBackup(cluster)) {
    return backUp(context, planned);
  }
  const isBroken = Boolean(
    store &&
      cluster.status?.apiFirstUpAt &&
      !skipsLastBackup(cluster) &&
      breakageOf(cluster),
  );
  return isBroken || isDeletedByExpiry(cluster)
    ? conclude(context, message, isBroken)
    : DONE;
}
