import type { ClusterSpec } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { LRUCache } from 'lru-cache';
import type { BackupKey } from '../../../config/backupsSchema';
import {
  readManifest,
  sealedBytes,
  Summary,
  UnusableBackupError,
} from './format';
import { backupIdIn, manifestKey, ownerKey, snapshotKey } from './objectKeys';
import type { ObjectStore, StoredObject } from './ObjectStore';
import { Holder, holderOf, openOwnerRecord } from './ownerRecord';
import type { OwnerRecord } from './storedShapes';

export const MAX_MANIFEST = 1024 * 1024;
const READS_AT_ONCE = 16;
const CACHE_BYTES = 32 * 1024 * 1024;

/** A backup that has a manifest in the store. */
export interface Entry {
  summary: Summary;
  /** Absent if no key opens it. */
  spec?: ClusterSpec;
  /** The cluster's, as last recorded. Absent if no key opens it. */
  holder?: Holder;
  /** The key of its snapshot. */
  snapshot: string;
  /** Whether that is there, with the right size. */
  isWhole: boolean;
}

/** Each cluster's backups, by its id and in the order given. */
export function byCluster(entries: Entry[]): Map<string, Entry[]> {
  const groups = new Map<string, Entry[]>();
  for (const entry of entries) {
    const group = groups.get(entry.summary.clusterId) ?? [];
    group.push(entry);
    groups.set(entry.summary.clusterId, group);
  }
  return groups;
}

/** Whether a cluster could be restored from it. */
export function isUsable({ spec, isWhole }: Entry): boolean {
  return Boolean(spec) && isWhole;
}

/** What one object says. */
interface Reading {
  backup?: Pick<Entry, 'summary' | 'spec' | 'holder' | 'snapshot'>;
  record?: OwnerRecord;
}

/** Turns a listing of the store into backups, reading each manifest once. */
export class StoreIndex {
  private readonly readings = new LRUCache<string, Reading>({
    maxSize: CACHE_BYTES,
    sizeCalculation: reading => JSON.stringify(reading).length + 200,
  });

  constructor(
    private readonly objects: ObjectStore,
    private readonly keys: BackupKey[],
  ) {}

  /** Newest first. One whose manifest cannot be read is left out. */
  async entriesIn(
    objects: StoredObject[],
    signal?: AbortSignal,
  ): Promise<Entry[]> {
    const readings = new Map<string, Reading>();
    const queue = objects.filter(({ key }) => key.endsWith('.json')).values();
    await Promise.all(
      Array.from({ length: READS_AT_ONCE }, async () => {
        for (const object of queue) {
          readings.set(object.key, await this.read(object, signal));
        }
      }),
    );
    const sizes = new Map(objects.map(({ key, bytes }) => [key, bytes]));
    return [...readings.values()]
      .flatMap(({ backup }) => backup ?? [])
      .map(({ summary, spec, holder, snapshot }): Entry => {
        const { record } = readings.get(ownerKey(summary.clusterId)) ?? {};
        const last =
          record && record.recordedAt >= summary.createdAt ? record : holder;
        return {
          ...{ summary, spec, snapshot },
          holder: last && holderOf(last),
          isWhole: sizes.get(snapshot) === sealedBytes(summary.sizeBytes),
        };
      })
      .sort((a, b) => b.summary.createdAt.localeCompare(a.summary.createdAt));
  }

  private async read(
    { key, version }: StoredObject,
    signal?: AbortSignal,
  ): Promise<Reading> {
    const id = backupIdIn(key);
    const [clusterId] = key.split('/');
    if (key !== (id ? manifestKey(id) : ownerKey(clusterId))) {
      return {};
    }
    const cacheKey = `${key} ${version}`;
    let reading = this.readings.get(cacheKey);
    if (!reading) {
      const range = { from: 0, length: MAX_MANIFEST };
      const text = String((await this.objects.read(key, range, signal)) ?? '');
      reading = id
        ? { backup: this.backupIn(id, text) }
        : { record: openOwnerRecord(clusterId, text, this.keys) };
      this.readings.set(cacheKey, reading);
    }
    return reading;
  }

  private backupIn(id: string, text: string): Reading['backup'] {
    let backup: Reading['backup'];
    try {
      const { summary, salt, open } = readManifest(id, text);
      backup = { summary, snapshot: snapshotKey(id, salt) };
      const { spec, retiredNodes } = open(this.keys).contents;
      backup.spec = spec;
      backup.holder = holderOf({ ...spec, retiredNodes });
    } catch (error) {
      if (!(error instanceof UnusableBackupError)) {
        throw error;
      }
    }
    return backup;
  }
}
