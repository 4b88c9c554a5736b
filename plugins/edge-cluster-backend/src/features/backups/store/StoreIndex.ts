import type { ClusterSpec } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { LRUCache } from 'lru-cache';
import type { BackupKey } from '../../../config/backupsSchema';
import { ROTATED_AT_FILE } from '../../../pki/identity';
import { inParallel } from '../../../util/inParallel';
import {
  readManifest,
  sealedBytes,
  Summary,
  UnusableBackupError,
} from './format';
import { backupIdIn, manifestKey, ownerKey, snapshotKey } from './objectKeys';
import type { ObjectStore, StoredObject } from './ObjectStore';
import { openOwnerRecord, Ownership, ownershipOf } from './ownerRecord';
import type { OwnerRecord } from './storedShapes';

export const MAX_MANIFEST_BYTES = 1024 * 1024;
const READS_AT_ONCE = 16;
const CACHE_BYTES = 32 * 1024 * 1024;

/** A backup that has a manifest in the store. */
export interface Entry {
  summary: Summary;
  /** Absent if no key opens the manifest. */
  spec?: ClusterSpec;
  /** The cluster's ownership as last recorded. Absent if no key opens the manifest or the owner record. */
  ownership?: Ownership;
  /** When the keys that it holds were rotated. */
  keysRotatedAt?: string;
  /** The key of its snapshot. */
  snapshot: string;
  /** Whether the snapshot exists and has the right size. */
  isWhole: boolean;
}

/** Each cluster's backups, by its id and in the order given. */
export function byCluster(entries: Entry[]): Map<string, Entry[]> {
  return Map.groupBy(entries, ({ summary }) => summary.clusterId);
}

/** Whether a cluster could be restored from the backup. */
export function isRestorable({ spec, isWhole }: Entry): boolean {
  return Boolean(spec) && isWhole;
}

/** The content of one manifest or owner record. */
interface Reading {
  backup?: Pick<
    Entry,
    'summary' | 'spec' | 'ownership' | 'keysRotatedAt' | 'snapshot'
  >;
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

  /** Newest first. A backup whose manifest cannot be read is left out. */
  async entriesIn(
    objects: StoredObject[],
    signal?: AbortSignal,
  ): Promise<Entry[]> {
    const readings = new Map<string, Reading>();
    const documents = objects.filter(({ key }) => key.endsWith('.json'));
    await inParallel(documents, READS_AT_ONCE, async object =>
      readings.set(object.key, await this.read(object, signal)),
    );
    const sizes = new Map(objects.map(({ key, bytes }) => [key, bytes]));
    return [...readings.values()]
      .flatMap(({ backup }) => backup ?? [])
      .map(({ summary, spec, ownership, keysRotatedAt, snapshot }): Entry => {
        const { record } = readings.get(ownerKey(summary.clusterId)) ?? {};
        const last =
          record && record.recordedAt >= summary.createdAt ? record : ownership;
        return {
          summary,
          spec,
          keysRotatedAt,
          snapshot,
          ownership: last && ownershipOf(last),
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
      const range = { from: 0, length: MAX_MANIFEST_BYTES };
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
      const { spec, retiredNodes, identity, keysRotatedAt } = open(
        this.keys,
      ).contents;
      backup.spec = spec;
      backup.keysRotatedAt = identity[ROTATED_AT_FILE];
      backup.ownership = ownershipOf({
        ...spec,
        retiredNodes,
        keysRotatedAt: keysRotatedAt ?? backup.keysRotatedAt,
      });
    } catch (error) {
      if (!(error instanceof UnusableBackupError)) {
        throw error;
      }
    }
    return backup;
  }
}
