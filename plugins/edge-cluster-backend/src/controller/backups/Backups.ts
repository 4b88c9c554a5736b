import { DEFAULT_BACKUPS_KEPT } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { BackupStore } from '../../backups/BackupStore';
import type { Summary } from '../../backups/format';
import { surplusBackups } from '../../backups/retention';
import { Hosts, readerOf } from '../../hosts/fleet';
import { noStore } from '../../model/backupRules';
import { clusterId, EdgeCluster } from '../../model/EdgeCluster';
import {
  BACKUP_REQUEST_ANNOTATION,
  pendingBackup,
  runningBackup,
} from '../../model/operations';
import { withDefaults } from '../../model/specRules';
import type { BackupRun } from '../../model/storedWork';
import { errorMessage } from '../../util/errorMessage';
import { Announcers, notifyOwners, recordOutcome } from '../announce';
import type { ClusterMemory } from '../ClusterMemory';
import type { ClusterWriter } from '../ClusterWriter';
import type { HostObjects } from '../HostObjects';
import { dueBackup, nextScheduled } from './dueBackup';
import { recordHolder } from './recordHolder';
import { takeBackup } from './takeBackup';

export interface BackupParts extends Announcers {
  hosts: Hosts;
  store?: BackupStore;
}

const RUNS_REMEMBERED = 5;

/** Takes one cluster's backups, one at a time. It needs none of the steps, so a cluster that is stalled has them too. */
export class Backups {
  constructor(
    private readonly parts: BackupParts,
    private readonly objects: HostObjects,
    private readonly writer: ClusterWriter,
  ) {}

  /** Gives the cluster as it then is. */
  async tend(given: EdgeCluster, memory: ClusterMemory): Promise<EdgeCluster> {
    if (!given.status) {
      return given;
    }
    const cluster = await this.begin(await this.finish(given, memory), memory);
    const run = runningBackup(cluster);
    if (run) {
      memory.tasks.run('backup', run.id, signal =>
        this.take(cluster, run, signal),
      );
    }
    return pendingBackup(cluster)
      ? cluster
      : this.writer.clear(cluster, [BACKUP_REQUEST_ANNOTATION]);
  }

  /** A run is recorded before it starts, so that after a crash it is done again under its id. */
  private begin(
    cluster: EdgeCluster,
    memory: ClusterMemory,
  ): Promise<EdgeCluster> {
    const now = new Date();
    const { spec, status } = cluster;
    const due = runningBackup(cluster)
      ? undefined
      : dueBackup(cluster, this.parts.settings, now);
    const schedule = spec.backup?.schedule;
    const holderHash = recordHolder(this.parts, cluster, memory);
    // An upgrade that was taken back needs a new backup when it is tried again.
    const covered = status?.backups?.coversUpgradeTo;
    const wanted = spec.version ?? status?.acceptedSpec?.version;
    const runs = [...(due ? [due] : []), ...(status?.backups?.runs ?? [])];
    return this.writer.remember(cluster, {
      nextBackupAt: nextScheduled(cluster, now, due?.reason === 'Scheduled'),
      backups:
        runs.length > 0 || schedule || holderHash
          ? {
              ...status?.backups,
              coversUpgradeTo: covered === wanted ? covered : undefined,
              schedule,
              holderHash,
              runs: runs.slice(0, RUNS_REMEMBERED),
            }
          : undefined,
    });
  }

  private async finish(
    cluster: EdgeCluster,
    memory: ClusterMemory,
  ): Promise<EdgeCluster> {
    const run = runningBackup(cluster);
    const task =
      run &&
      memory.tasks.run('backup', run.id, signal =>
        this.take(cluster, run, signal),
      );
    if (!run || !task || task.state === 'running') {
      return cluster;
    }
    const failure =
      task.state === 'failed' ? errorMessage(task.error) : undefined;
    // Told first: after a crash it is better said twice than not at all.
    await this.announce(cluster, run, failure);
    const { runs = [], ...rest } = cluster.status?.backups ?? {};
    const ended: BackupRun = {
      ...run,
      phase: failure ? 'Failed' : 'Completed',
      message: failure,
    };
    return this.writer.remember(cluster, {
      backups: {
        ...rest,
        ...(!failure && run.upgradeTo && { coversUpgradeTo: run.upgradeTo }),
        runs: [ended, ...runs.slice(1)],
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
    const { store, host, settings } = this.parts;
    if (!store) {
      throw noStore();
    }
    if (reason === 'OnDemand') {
      await this.assertRoom(store, cluster, id, signal);
    }
    const accepted = cluster.status?.acceptedSpec;
    const given = withDefaults(cluster.spec, settings, host.config, accepted);
    // A spec that the controller has refused says nothing about the data.
    const spec = {
      ...given,
      ...accepted,
      version:
        cluster.status?.startedVersion ?? accepted?.version ?? given.version,
    };
    const summary = await takeBackup(
      {
        store,
        host,
        objects: this.objects,
        cluster,
        spec,
        run: { id, reason, createdAt },
      },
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
    { id }: BackupRun,
    failure?: string,
  ): Promise<void> {
    await recordOutcome(this.parts, cluster, {
      eventId: 'finish-backup',
      reason: failure ? 'BackupFailed' : 'BackedUp',
      did: `${failure ? 'could not take' : 'took'} the backup ${id}`,
      failure,
    });
    if (failure) {
      await notifyOwners(this.parts, cluster, {
        title: `A backup of the cluster ${cluster.metadata.name} has failed`,
        description: `Its earlier backups are kept. The cause: ${failure}`,
        topic: 'Cluster backups',
        scope: 'backup',
      });
    }
  }
}
