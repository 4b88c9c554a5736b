import { DEFAULT_BACKUPS_KEPT } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { BackupStore } from '../store/BackupStore';
import type { Summary } from '../store/format';
import { surplusBackups } from '../store/retention';
import { Hosts, readerOf } from '../../../hosts/fleet';
import { isLastReason, noStore } from '../../../model/backupRules';
import {
  clusterId,
  EdgeCluster,
  StoredStatus,
} from '../../../model/EdgeCluster';
import { runningBackup } from '../../../model/operations';
import type { BackupRun } from '../../../model/storedWork';
import type { TenantConnections } from '../../../tenant/TenantConnections';
import { errorMessage } from '../../../util/errorMessage';
import {
  Announcers,
  notifyOwners,
  recordOutcome,
} from '../../../engine/announce';
import type { ClusterRuntime } from '../../../engine/ClusterRuntime';
import type { ClusterWriter } from '../../../engine/ClusterWriter';
import type { HostObjects } from '../../../engine/HostObjects';
import { backedUpSpec } from './backedUpSpec';
import { takeBackup, TooBrokenError } from './takeBackup';

export interface BackupParts extends Announcers {
  hosts: Hosts;
  tenants: TenantConnections;
  store?: BackupStore;
}

const TASK = 'backup';
const RUNS_REMEMBERED = 5;

function othersThan({ status }: EdgeCluster, { id }: BackupRun): BackupRun[] {
  return status?.backups?.runs.filter(run => run.id !== id) ?? [];
}

/** The cluster's runs, with this one as the newest. */
export function withRun(cluster: EdgeCluster, run: BackupRun): BackupRun[] {
  return [run, ...othersThan(cluster, run)].slice(0, RUNS_REMEMBERED);
}

/** Carries out the run that a cluster's status has as running, and records how it ends. */
export class BackupRuns {
  constructor(
    private readonly parts: BackupParts,
    private readonly objects: HostObjects,
    private readonly writer: ClusterWriter,
  ) {}

  /** Records the run, with these other fields, and starts it. */
  async start(
    cluster: EdgeCluster,
    run: BackupRun,
    runtime: ClusterRuntime,
    fields?: Partial<StoredStatus['backups']>,
  ): Promise<EdgeCluster> {
    const runs = withRun(cluster, run);
    const recorded = await this.writer.remember(cluster, {
      backups: { ...cluster.status?.backups, ...fields, runs },
    });
    // An earlier attempt may have had this id.
    runtime.tasks.cancel(TASK);
    return this.advance(recorded, runtime);
  }

  /** Ends a run, and forgets it. */
  drop(
    cluster: EdgeCluster,
    run: BackupRun,
    runtime: ClusterRuntime,
  ): Promise<EdgeCluster> {
    runtime.tasks.cancel(TASK);
    return this.writer.remember(cluster, {
      backups: { ...cluster.status?.backups, runs: othersThan(cluster, run) },
    });
  }

  /** Gives the cluster as it then is. */
  async advance(
    cluster: EdgeCluster,
    runtime: ClusterRuntime,
  ): Promise<EdgeCluster> {
    const run = runningBackup(cluster);
    const task =
      run &&
      runtime.tasks.run(TASK, run.id, signal =>
        this.take(cluster, run, signal),
      );
    if (!run || !task || task.state === 'running') {
      return cluster;
    }
    const error = task.state === 'failed' ? task.error : undefined;
    const ended: BackupRun = {
      ...run,
      phase: error ? 'Failed' : 'Completed',
      message: error && errorMessage(error),
      isTooBroken: error instanceof TooBrokenError || undefined,
    };
    // Told first: after a crash it is better said twice than not at all.
    await this.announce(cluster, ended);
    return this.writer.remember(cluster, {
      backups: {
        ...cluster.status?.backups,
        ...(!error && run.upgradeTo && { coversUpgradeTo: run.upgradeTo }),
        runs: withRun(cluster, ended),
      },
      ...(task.state === 'done' && {
        lastBackup: { id: run.id, completedAt: task.result.completedAt },
      }),
    });
  }

  private async take(
    cluster: EdgeCluster,
    { id, reason, createdAt }: BackupRun,
    signal: AbortSignal,
  ): Promise<Summary> {
    const { objects } = this;
    const { store, host } = this.parts;
    if (!store) {
      throw noStore();
    }
    if (reason === 'OnDemand') {
      await this.assertRoom(store, cluster, id, signal);
    }
    const spec = await backedUpSpec(this.parts, cluster, objects);
    const summary = await takeBackup(
      { store, host, objects, cluster, spec, run: { id, reason, createdAt } },
      signal,
    );
    await this.prune(store, cluster, id, signal).catch(error =>
      host.logger.warn(`Cannot prune old backups: ${errorMessage(error)}`, {
        cluster: cluster.metadata.name,
      }),
    );
    return summary;
  }

  private async assertRoom(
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

  /** Only after a success, so that failures never cost a good backup. */
  private async prune(
    store: BackupStore,
    cluster: EdgeCluster,
    newest: string,
    signal: AbortSignal,
  ): Promise<void> {
    await store.removeLeftoversBeside(newest, signal);
    const surplus = surplusBackups(
      await store.list(clusterId(cluster), signal),
      cluster.spec.backup?.keep ?? DEFAULT_BACKUPS_KEPT,
    );
    for (const id of surplus) {
      if (!readerOf(this.parts.hosts, id)) {
        await store.remove(id, signal);
        await recordOutcome(this.parts, cluster, {
          eventId: 'prune-backup',
          reason: 'BackupPruned',
          did: `pruned the backup ${id}`,
        });
      }
    }
  }

  private async announce(
    cluster: EdgeCluster,
    { id, reason, message: failure, isTooBroken }: BackupRun,
  ): Promise<void> {
    await recordOutcome(this.parts, cluster, {
      eventId: 'finish-backup',
      reason: failure ? 'BackupFailed' : 'BackedUp',
      did: `${failure ? 'could not take' : 'took'} the backup ${id}`,
      failure,
    });
    // A deletion tells of a cluster that is too broken, and retries any other failure, which the owners hear of once.
    const isLast = isLastReason(reason);
    const isTold =
      isLast && (isTooBroken || cluster.status?.backups?.deletion?.failure);
    if (failure && !isTold) {
      const sequel = isLast
        ? 'Its deletion waits until one succeeds, or is repeated with skipBackup.'
        : 'Its earlier backups are kept.';
      await notifyOwners(this.parts, cluster, {
        title: `A backup of the cluster ${cluster.metadata.name} has failed`,
        description: `${sequel} The cause: ${failure}`,
        topic: 'Cluster backups',
        scope: 'backup',
      });
    }
  }
}
