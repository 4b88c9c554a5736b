import { scheduleOf } from '../../../model/backupRules';
import type { EdgeCluster } from '../../../model/EdgeCluster';
import {
  BACKUP_REQUEST_ANNOTATION,
  pendingBackup,
  runningBackup,
} from '../../../model/operations';
import type { ClusterRuntime } from '../../../engine/ClusterRuntime';
import type { ClusterWriter } from '../../../engine/ClusterWriter';
import type { HostObjects } from '../../../engine/HostObjects';
import { BackupParts, BackupRuns, withRun } from './BackupRuns';
import { dueBackup, nextScheduled } from './dueBackup';
import { LastBackup, Verdict } from './LastBackup';
import { recordHolder } from './recordHolder';

/** Decides when a cluster is backed up. It needs none of the steps, so a cluster that is stalled has backups too. */
export class Backups {
  private readonly runs: BackupRuns;
  private readonly last: LastBackup;

  constructor(
    private readonly parts: BackupParts,
    objects: HostObjects,
    private readonly writer: ClusterWriter,
  ) {
    this.runs = new BackupRuns(parts, objects, writer);
    this.last = new LastBackup(parts, objects, writer, this.runs);
  }

  /** Gives the cluster as it then is. */
  async tend(
    given: EdgeCluster,
    runtime: ClusterRuntime,
  ): Promise<EdgeCluster> {
    if (!given.status) {
      return given;
    }
    const begun = await this.begin(
      await this.runs.advance(given, runtime),
      runtime,
    );
    const cluster = await this.runs.advance(begun, runtime);
    return pendingBackup(cluster)
      ? cluster
      : this.writer.clear(cluster, [BACKUP_REQUEST_ANNOTATION]);
  }

  /** For a cluster that is being deleted: finishes the backups that were accepted, and takes a last one. */
  beforeDeletion(
    cluster: EdgeCluster,
    runtime: ClusterRuntime,
  ): Promise<Verdict> {
    return this.last.advance(cluster, runtime);
  }

  /** A run is recorded before it starts, so that after a crash it is done again under its id. */
  private begin(
    cluster: EdgeCluster,
    runtime: ClusterRuntime,
  ): Promise<EdgeCluster> {
    const now = new Date();
    const { settings } = this.parts;
    const { spec, status } = cluster;
    const due = runningBackup(cluster)
      ? undefined
      : dueBackup(cluster, settings, now);
    const schedule = scheduleOf(cluster, settings);
    const holderHash = recordHolder(this.parts, cluster, runtime);
    // An upgrade that was taken back needs a new backup when it is tried again.
    const covered = status?.backups?.coversUpgradeTo;
    const wanted = spec.version ?? status?.acceptedSpec?.version;
    const runs = due ? withRun(cluster, due) : status?.backups?.runs ?? [];
    const afresh = due?.reason === 'Scheduled';
    return this.writer.remember(cluster, {
      nextBackupAt: nextScheduled(cluster, settings, now, afresh),
      backups:
        runs.length > 0 || schedule || holderHash
          ? {
              ...status?.backups,
              coversUpgradeTo: covered === wanted ? covered : undefined,
              schedule,
              holderHash,
              runs,
            }
          : undefined,
    });
  }
}
