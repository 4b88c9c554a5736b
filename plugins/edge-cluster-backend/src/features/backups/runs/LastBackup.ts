import { lapseTime } from '../store/retention';
import { newBackupId } from '../../../model/backupIds';
import {
  breakageOf,
  isLastReason,
  noBackupSince,
  safetyBackupOf,
} from '../../../model/backupRules';
import {
  clusterId,
  clusterNamespace,
  EdgeCluster,
} from '../../../model/EdgeCluster';
import {
  pendingBackup,
  runningBackup,
  skipsLastBackup,
} from '../../../model/operations';
import type { BackupRun, Deletion } from '../../../model/storedWork';
import { recordOutcome } from '../../../engine/announce';
import type { ClusterRuntime } from '../../../engine/ClusterRuntime';
import type { ClusterWriter } from '../../../engine/ClusterWriter';
import { isDeletedByExpiry, tellOfDeletion } from '../deletionNotice';
import type { HostObjects } from '../../../engine/HostObjects';
import { stalled, NotReady, waiting } from '../../../engine/Step';
import { BackupPods } from './BackupPods';
import type { BackupParts, BackupRuns } from './BackupRuns';
import { findIdentity, NO_IDENTITY } from './takeBackup';

export interface Verdict {
  cluster: EdgeCluster;
  /** The cluster may be torn down once there is none. */
  wait?: NotReady;
}

// A server on a node that has died never goes.
const STOP_PATIENCE_MS = 120_000;
const START_PATIENCE_MS = 120_000;
const SOONEST_RETRY_MS = 10_000;
const LATEST_RETRY_MS = 5 * 60_000;

function lastRunOf({ status }: EdgeCluster): BackupRun | undefined {
  return status?.backups?.runs.find(({ reason }) => isLastReason(reason));
}

function deletionOf({ status }: EdgeCluster): Deletion | undefined {
  return status?.backups?.deletion;
}

function failed(cause: string): NotReady {
  return stalled(
    'BackupFailed',
    `The deletion waits for a last backup, which has failed and is tried again. To go without, delete it again with skipBackup. The cause: ${cause}`,
  );
}

/**
 * Holds the deletion of a cluster back until it has a last backup, or can have none.
 * Each decision is in the status before it is acted on, so another backend goes on from there.
 */
export class LastBackup {
  constructor(
    private readonly parts: BackupParts,
    private readonly objects: HostObjects,
    private readonly writer: ClusterWriter,
    private readonly runs: BackupRuns,
  ) {}

  async advance(given: EdgeCluster, runtime: ClusterRuntime): Promise<Verdict> {
    if (deletionOf(given)?.isDone) {
      return { cluster: given };
    }
    let cluster = await this.dropIfSkipped(given, runtime);
    cluster = await this.runs.advance(cluster, runtime);
    const last = lastRunOf(cluster);
    if (last?.phase === 'Completed') {
      return this.conclude(cluster, { message: this.wayBack(cluster, last) });
    }
    const { planned, message } = safetyBackupOf(cluster, this.parts.settings);
    const accepted = pendingBackup(cluster);
    const running = runningBackup(cluster);
    if (!planned && !accepted && !running) {
      const isBroken = Boolean(
        this.parts.store &&
          cluster.status?.apiFirstUpAt &&
          !skipsLastBackup(cluster) &&
          breakageOf(cluster),
      );
      return isBroken || isDeletedByExpiry(cluster)
        ? this.conclude(cluster, { message, isBroken })
        : { cluster };
    }

    const pods = new BackupPods(cluster, this.objects);
    if (!(await findIdentity(cluster, this.objects))) {
      return this.giveUp(cluster, runtime, NO_IDENTITY);
    }
    if (planned && !deletionOf(cluster)) {
      cluster = await this.remember(cluster, {
        since: new Date().toISOString(),
        wasAsleep: await pods.isAsleep(),
      });
    }
    // Our own watches would keep a server from stopping.
    runtime.forgetTenant();
    runtime.tasks.cancel('restore');
    this.parts.tenants.drop(clusterNamespace(cluster), cluster.metadata.uid);
    const isStopped = await pods.stopWrites();
    if (!(await pods.startDatastore())) {
      return this.giveUp(cluster, runtime, 'its datastore has no volume');
    }
    const earlier = running ?? accepted;
    if (earlier && earlier !== last) {
      return {
        cluster: running
          ? cluster
          : await this.runs.start(cluster, earlier, runtime),
        wait: waiting('BackingUp', `Finishing the backup ${earlier.id}.`),
      };
    }
    return this.takeLast(cluster, runtime, pods, isStopped);
  }

  private async takeLast(
    cluster: EdgeCluster,
    runtime: ClusterRuntime,
    pods: BackupPods,
    isStopped: boolean,
  ): Promise<Verdict> {
    const deletion = deletionOf(cluster) as Deletion;
    const { since, wasAsleep, failure, retryAt } = deletion;
    const last = lastRunOf(cluster);
    const now = new Date();
    const waitedMs = now.getTime() - Date.parse(since);
    const meanwhile = failure
      ? failed(failure)
      : waiting('BackingUp', 'Taking a last backup.');
    if (last?.phase === 'Running') {
      return { cluster, wait: meanwhile };
    }
    if (!isStopped && waitedMs < STOP_PATIENCE_MS) {
      const wait = waiting('Stopping', 'Stopping writes for a last backup.');
      const recheckInMs = STOP_PATIENCE_MS - waitedMs;
      return { cluster, wait: { ...wait, recheckInMs } };
    }
    // The data of a sleeping cluster is there, although the host may have no room to start its datastore.
    if (wasAsleep && !(await pods.isDatastoreReady())) {
      const wait = waiting(
        'StartingDatastore',
        'Starting the datastore for a last backup.',
      );
      const recheckInMs = START_PATIENCE_MS - waitedMs;
      return {
        cluster,
        wait:
          recheckInMs > 0
            ? { ...wait, recheckInMs }
            : failed('the datastore of the sleeping cluster does not start'),
      };
    }
    // After any other failure, the datastore is known to have worked. Nobody is there to judge an outage at an expiry, so that waits.
    if (
      last?.isTooBroken &&
      !wasAsleep &&
      !failure &&
      !isDeletedByExpiry(cluster)
    ) {
      return this.giveUp(cluster, runtime, String(last.message));
    }
    const leftMs = retryAt
      ? Date.parse(retryAt) - now.getTime()
      : Math.min(Math.max(waitedMs / 4, SOONEST_RETRY_MS), LATEST_RETRY_MS);
    if (last && leftMs > 0) {
      return {
        cluster: await this.remember(cluster, {
          ...deletion,
          failure: last.message,
          retryAt: new Date(now.getTime() + leftMs).toISOString(),
        }),
        wait: { ...failed(String(last.message)), recheckInMs: leftMs },
      };
    }
    // A retry keeps the id, so it finds a backup whose last answer was lost.
    const run: BackupRun = {
      id: last?.id ?? newBackupId(clusterId(cluster), now),
      createdAt: last?.createdAt ?? now.toISOString(),
      reason: isDeletedByExpiry(cluster) ? 'Expiry' : 'Delete',
      phase: 'Running',
    };
    return {
      cluster: await this.runs.start(cluster, run, runtime, {
        deletion: { ...deletion, retryAt: undefined },
      }),
      wait: meanwhile,
    };
  }

  /** Ends a last backup that is no longer wanted. Any other was accepted, and goes on. */
  private async dropIfSkipped(
    cluster: EdgeCluster,
    runtime: ClusterRuntime,
  ): Promise<EdgeCluster> {
    const last = lastRunOf(cluster);
    return skipsLastBackup(cluster) && last?.phase === 'Running'
      ? this.runs.drop(cluster, last, runtime)
      : cluster;
  }

  private wayBack(
    { status }: EdgeCluster,
    { id, reason, createdAt }: BackupRun,
  ): string {
    const { backups } = this.parts.settings;
    const completedAt = status?.lastBackup?.completedAt ?? createdAt;
    const until = backups && lapseTime({ reason, completedAt }, backups);
    return `Until ${until} it can be brought back from its last backup, ${id}, on the fleet page. Workloads' volumes are not in that.`;
  }

  private giveUp(
    cluster: EdgeCluster,
    runtime: ClusterRuntime,
    cause: string,
  ): Promise<Verdict> {
    runtime.tasks.cancelAll();
    const { message } = noBackupSince(cause);
    return this.conclude(cluster, { message, isBroken: true });
  }

  /** Tells first: after a crash it is better said twice than not at all. */
  private async conclude(
    cluster: EdgeCluster,
    { message, isBroken }: { message: string; isBroken?: boolean },
  ): Promise<Verdict> {
    const noBackup =
      lastRunOf(cluster)?.phase === 'Completed' ? undefined : message;
    if (isBroken) {
      await recordOutcome(this.parts, cluster, {
        eventId: 'finish-backup',
        reason: 'BackupFailed',
        did: 'went on with the deletion without a last backup',
        failure: message,
      });
    }
    if (isBroken || isDeletedByExpiry(cluster)) {
      const earlier =
        noBackup && cluster.status?.lastBackup
          ? ' It can be brought back from an earlier backup, on the fleet page.'
          : '';
      await tellOfDeletion(this.parts, cluster, message + earlier);
    }
    const since = deletionOf(cluster)?.since ?? new Date().toISOString();
    return {
      cluster: await this.remember(cluster, { since, isDone: true, noBackup }),
    };
  }

  private remember(
    cluster: EdgeCluster,
    deletion: Deletion,
  ): Promise<EdgeCluster> {
    return this.writer.remember(cluster, {
      backups: { runs: [], ...cluster.status?.backups, deletion },
    });
  }
}
