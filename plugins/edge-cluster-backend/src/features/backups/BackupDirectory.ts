import { NotFoundError } from '@backstage/errors';
import {
  Backup,
  backupIdSchema,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { BackupStore, OpenBackup } from './store/BackupStore';
import { UnusableBackupError } from './store/format';
import { lapseTime } from './store/retention';
import { byCluster, Entry, isUsable } from './store/StoreIndex';
import type { HostConfig } from '../../config/hostSchema';
import type { Settings } from '../../config/readSettings';
import { clusterIdOf } from '../../model/backupIds';
import { noStore } from '../../model/backupRules';
import { backupRuns } from '../../model/operations';
import { withDefaults } from '../../model/specRules';
import type { BackupRun } from '../../model/storedWork';
import type { ClusterResource } from '../../api/authorization/permissionRules';
import { deadline } from '../../util/timing';
import type {
  ClusterDirectory,
  FoundCluster,
} from '../../api/ClusterDirectory';

/** A backup, and the cluster that rights over it are judged by. */
export interface FoundBackup {
  backup: Backup;
  source: ClusterResource;
}

// The operation reads all of it, also before it touches anything.
const CHECKED_AT_ONCE_BYTES = 32 * 1024 * 1024;
const MAX_LOOKUP_MS = 25_000;

export function lookupDeadline(): AbortSignal {
  return deadline(MAX_LOOKUP_MS, 'The backup store is too slow');
}

export function runAsBackup({ cluster }: FoundCluster, run: BackupRun): Backup {
  const { id, reason, phase, message = '', createdAt } = run;
  return {
    ...{ id, reason, phase, message, createdAt },
    cluster: cluster.name,
    clusterId: cluster.id,
    owner: cluster.owner,
    distribution: cluster.distribution,
    version: cluster.status.version ?? cluster.version,
  };
}

/** Those that are running or have failed are known to their cluster alone, so the store may be down. */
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

  /** Those of one cluster, or of all. */
  async list(clusterId?: string): Promise<FoundBackup[]> {
    const live = await this.live(clusterId);
    const runs = [...live.values()].flatMap(unstored);
    const running = new Set(
      runs
        .filter(({ backup }) => backup.phase === 'Running')
        .map(({ backup }) => backup.id),
    );
    const entries =
      (await this.configured?.list(clusterId, lookupDeadline())) ?? [];
    const stored = [...byCluster(entries)]
      .flatMap(([id, own]) => {
        const source = live.get(id)?.cluster ?? this.asLastKnown(own);
        return own.map(entry => this.asFound(entry, source));
      })
      .filter(({ backup }) => !running.has(backup.id));
    // A backup whose last write timed out may be whole all the same.
    const whole = new Set(stored.map(({ backup }) => backup.id));
    return [...runs.filter(({ backup }) => !whole.has(backup.id)), ...stored];
  }

  /** For each cluster that is in no list, the newest backup that it can be recovered from. */
  async newestOfGone(): Promise<FoundBackup[]> {
    const entries =
      (await this.configured?.list(undefined, lookupDeadline())) ?? [];
    const live = await this.live();
    return [...byCluster(entries)].flatMap(([id, own]) => {
      const newest = live.has(id) ? undefined : own.find(isUsable);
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

  /** Refuses one that is not whole, or that no key opens. */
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

  /** As at its newest backup that a key vouches for, with its last owner. Its access list can no longer be kept up, so that gives nothing. */
  private asLastKnown(entries: Entry[]): ClusterResource {
    const { summary, spec, holder } =
      entries.find(entry => entry.spec) ?? entries[0];
    const { owner, distribution, version } = summary;
    const host = this.settings.hosts.get(
      this.settings.defaultHost,
    ) as HostConfig;
    return {
      ...(spec ??
        withDefaults({ owner, distribution, version }, this.settings, host)),
      ...(holder && { owner: holder.owner, labels: holder.labels }),
      name: summary.cluster,
      access: undefined,
    };
  }
}
