import { NotFoundError } from '@backstage/errors';
import {
  Backup,
  backupIdSchema,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { ClusterResource } from '../../api/authorization/permissionRules';
import type {
  ClusterDirectory,
  FoundCluster,
} from '../../api/ClusterDirectory';
import type { HostConfig } from '../../config/hostSchema';
import type { Settings } from '../../config/readSettings';
import type { Files } from '../../kube/secrets';
import { clusterIdOf } from '../../model/backupIds';
import { noStore } from '../../model/backupRules';
import { pickFields } from '../../model/fieldPolicies';
import { lastBackupAnnotation, lastBackupOf } from '../../model/lastBackup';
import { backupRuns } from '../../model/operations';
import { withDefaults } from '../../model/specRules';
import type { BackupRun } from '../../model/storedWork';
import { errorMessage } from '../../util/errorMessage';
import { CONFLICT, retryOnConflict } from '../../util/retryOnConflict';
import { deadline, withTimeout } from '../../util/timing';
import {
  identityAfterRotation,
  identityInPlace,
} from './rotation/keysAfterRotation';
import type { BackupStore, OpenBackup } from './store/BackupStore';
import { UnusableBackupError } from './store/format';
import { lapseTime } from './store/retention';
import { byCluster, Entry, isRestorable } from './store/StoreIndex';

/** A backup, and the cluster against which rights to it are judged. */
export interface FoundBackup {
  backup: Backup;
  source: ClusterResource;
}

// A request checks only this much of a snapshot. The restore checks all of it before it changes anything.
const CHECKED_AT_ONCE_BYTES = 32 * 1024 * 1024;
const LOOKUP_TIMEOUT_MS = 25_000;

function lookupDeadline(): AbortSignal {
  return deadline(LOOKUP_TIMEOUT_MS, 'The backup store is too slow');
}

export function runAsBackup({ cluster }: FoundCluster, run: BackupRun): Backup {
  const { id, reason, phase, message = '', createdAt } = run;
  return {
    id,
    reason,
    phase,
    message,
    createdAt,
    cluster: cluster.name,
    clusterId: cluster.id,
    owner: cluster.owner,
    distribution: cluster.distribution,
    version: cluster.status.version ?? cluster.version,
  };
}

/** Running and failed backups. Only the cluster's status has them, so they show while the store is down. */
function unstored(found: FoundCluster): FoundBackup[] {
  return backupRuns(found.object)
    .filter(({ phase }) => phase !== 'Completed')
    .map(run => ({ backup: runAsBackup(found, run), source: found.cluster }));
}

/** Finds backups, in the store and in clusters' statuses. */
export class BackupDirectory {
  constructor(
    private readonly clusters: ClusterDirectory,
    private readonly settings: Settings,
    private readonly configured?: BackupStore,
  ) {}

  get store(): BackupStore {
    if (!this.configured) {
      throw noStore();
    }
    return this.configured;
  }

  /** The backups of one cluster, or of all. */
  async list(clusterId?: string): Promise<FoundBackup[]> {
    const live = await this.live(clusterId);
    const runs = [...live.values()].flatMap(unstored);
    const running = new Set(
      runs
        .filter(({ backup }) => backup.phase === 'Running')
        .map(({ backup }) => backup.id),
    );
    const stored = (await this.storedByCluster(clusterId))
      .flatMap(([id, own]) => {
        const source = live.get(id)?.cluster ?? this.asLastKnown(own);
        return own.map(entry => this.asFound(entry, source));
      })
      .filter(({ backup }) => !running.has(backup.id));
    // A backup that failed because its last write timed out may be complete in the store.
    const whole = new Set(stored.map(({ backup }) => backup.id));
    return [...runs.filter(({ backup }) => !whole.has(backup.id)), ...stored];
  }

  /** For each cluster that no longer exists, the newest backup that it can be recovered from. */
  async newestOfGone(): Promise<FoundBackup[]> {
    const stored = await this.storedByCluster();
    const live = await this.live();
    return stored.flatMap(([id, own]) => {
      const newest = live.has(id) ? undefined : own.find(isRestorable);
      return newest ? this.asFound(newest, this.asLastKnown(own)) : [];
    });
  }

  async find(id: string): Promise<FoundBackup> {
    const isIt = ({ backup }: FoundBackup): boolean => backup.id === id;
    const clusterId = clusterIdOf(id);
    const lookUp = async (): Promise<FoundBackup | undefined> => {
      const live = await this.live(clusterId);
      const run = [...live.values()].flatMap(unstored).find(isIt);
      if (run?.backup.phase === 'Running') {
        return run;
      }
      const all = await this.list(clusterId).catch(error =>
        run ? [run] : Promise.reject(error),
      );
      return all.find(isIt);
    };
    const found = backupIdSchema.safeParse(id).success && (await lookUp());
    if (!found) {
      throw new NotFoundError(
        `There is no backup with the id "${id.slice(0, 63)}"`,
      );
    }
    return found;
  }

  /** Refuses a backup that is incomplete, or that no key opens. */
  async open(id: string): Promise<OpenBackup> {
    const signal = lookupDeadline();
    const backup = await this.store.open(id, signal);
    if (!backup) {
      throw new UnusableBackupError(
        id,
        'is not in the store. Only a completed one can be used',
      );
    }
    let checked = 0;
    for await (const frame of backup.snapshot(signal)) {
      checked += frame.length;
      if (checked >= CHECKED_AT_ONCE_BYTES) {
        break;
      }
    }
    return backup;
  }

  /** The keys that a recovery from this backup keeps, or a restore of the cluster `inPlace`. Undefined if it needs new ones. */
  keptKeys(
    backup: OpenBackup,
    inPlace?: FoundCluster,
  ): Promise<Files | undefined> {
    const signal = lookupDeadline();
    return inPlace
      ? identityInPlace(this.store, backup, signal, {
          client: inPlace.host.client,
          cluster: inPlace.object,
        })
      : identityAfterRotation(this.store, backup, signal);
  }

  /** Deletes a backup from the store. If it was its cluster's `lastBackup`, the newest usable one takes its place. */
  async remove({ id, clusterId }: Backup): Promise<void> {
    await this.store.remove(id, lookupDeadline());
    const [found] = await this.clusters.all(clusterId);
    if (found) {
      // The backup is gone, so a slow correction must not make the request time out.
      await withTimeout(10_000, this.correctLastBackup(found)).catch(error =>
        found.host.logger.warn(
          `Cannot correct the last backup: ${errorMessage(error)}`,
        ),
      );
    }
  }

  private async correctLastBackup({
    host,
    cluster,
  }: FoundCluster): Promise<void> {
    await retryOnConflict(cluster.name, async () => {
      // The object is read before the store, so that a backup which completes in between causes a conflict.
      const { object } = await this.clusters.fresh(host, cluster.name);
      const entries = await this.store.list(cluster.id, lookupDeadline());
      const shown = lastBackupOf(object);
      if (!shown || entries.some(({ summary }) => summary.id === shown.id)) {
        return object;
      }
      const newest = entries.find(isRestorable)?.summary;
      const instead = newest && pickFields(newest, ['id', 'completedAt']);
      const annotation = lastBackupAnnotation(object, instead);
      return (await host.annotate(object, annotation)) ?? CONFLICT;
    });
  }

  private async storedByCluster(
    id?: string,
  ): Promise<Array<[string, Entry[]]>> {
    const entries = await this.configured?.list(id, lookupDeadline());
    return [...byCluster(entries ?? [])];
  }

  private asFound({ summary }: Entry, source: ClusterResource): FoundBackup {
    const backup: Backup = {
      ...summary,
      expiresAt: lapseTime(summary, this.store.settings),
      owner: source.owner,
      phase: 'Completed',
      message: '',
    };
    return { backup, source };
  }

  private async live(clusterId?: string): Promise<Map<string, FoundCluster>> {
    const all = await this.clusters.all(clusterId);
    return new Map(all.map(found => [found.cluster.id, found]));
  }

  /** A deleted cluster as of its newest authentic backup, with its last owner. Its access list may be out of date, so it grants nothing. */
  private asLastKnown(entries: Entry[]): ClusterResource {
    const { summary, spec, ownership } =
      entries.find(entry => entry.spec) ?? entries[0];
    const { owner, distribution, version } = summary;
    const { hosts, defaultHost } = this.settings;
    const host = hosts.get(defaultHost) as HostConfig;
    return {
      ...(spec ??
        withDefaults({ owner, distribution, version }, this.settings, host)),
      ...(ownership && { owner: ownership.owner, labels: ownership.labels }),
      name: summary.cluster,
      access: undefined,
    };
  }
}
