import {
  backupIdSchema,
  ClusterSpec,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { LRUCache } from 'lru-cache';
import type { BackupSettings } from '../config/backupsSchema';
import { clusterIdOf } from '../model/backupIds';
import { Turns } from '../util/Turns';
import {
  Contents,
  Manifest,
  readManifest,
  Seal,
  SEALED_FRAME_BYTES,
  sealedBytes,
  Summary,
  UnusableBackupError,
} from './format';
import { ObjectStore, StoredObject } from './ObjectStore';

const LARGEST_MANIFEST = 1024 * 1024;
const READ_BYTES = 8 * SEALED_FRAME_BYTES;
const READS_AT_ONCE = 16;
const CACHE_BYTES = 32 * 1024 * 1024;
const TRANSFERS_AT_ONCE = 4;
const MOST_WAITING = 5_000;

/** A whole backup in the store. */
export interface Entry {
  summary: Summary;
  /** Absent if no key opens it. */
  spec?: ClusterSpec;
}

/** A backup whose manifest a key has vouched for, and whose snapshot has the right size. */
export interface OpenBackup {
  summary: Summary;
  contents: Contents;
  snapshot(signal: AbortSignal): AsyncGenerator<Buffer>;
}

export type Draft = Omit<Summary, 'keyId' | 'sizeBytes' | 'completedAt'>;

function startOf(id: string): string {
  return `${clusterIdOf(id)}/${id}.`;
}

function manifestKey(id: string): string {
  return `${startOf(id)}json`;
}

/** With its salt, so that a late attempt cannot overwrite the one that the manifest describes. */
function snapshotKey(id: string, salt: string): string {
  return `${startOf(id)}${salt.slice(0, 16)}.snapshot`;
}

function idOfManifest({ key }: StoredObject): string | undefined {
  const id = backupIdSchema.safeParse(/\/(.*)\.json$/.exec(key)?.[1]).data;
  return id && key === manifestKey(id) ? id : undefined;
}

/** A backup is its snapshot and a manifest, which is written last and removed first. */
export class BackupStore {
  /** Each holds some 30 MiB while it runs. */
  readonly transfers = new Turns(TRANSFERS_AT_ONCE, MOST_WAITING);
  private readonly objects: ObjectStore;
  private readonly entries = new LRUCache<string, Entry[]>({
    maxSize: CACHE_BYTES,
    sizeCalculation: entry => JSON.stringify(entry).length + 200,
  });

  constructor(readonly settings: BackupSettings) {
    this.objects = new ObjectStore(settings.s3);
  }

  /** Newest first. One whose manifest cannot be read is left out. */
  async list(clusterId?: string, signal?: AbortSignal): Promise<Entry[]> {
    const objects = await this.objects.list(
      clusterId ? `${clusterId}/` : '',
      signal,
    );
    const found: Entry[] = [];
    const queue = objects.values();
    await Promise.all(
      Array.from({ length: READS_AT_ONCE }, async () => {
        for (const object of queue) {
          found.push(...(await this.entriesOf(object, signal)));
        }
      }),
    );
    return found.sort((a, b) =>
      b.summary.createdAt.localeCompare(a.summary.createdAt),
    );
  }

  /** Undefined if there is no such backup. */
  async open(
    id: string,
    signal?: AbortSignal,
  ): Promise<OpenBackup | undefined> {
    const manifest = await this.manifest(id, signal);
    if (!manifest) {
      return undefined;
    }
    const { summary, salt } = manifest;
    const { contents, seal } = manifest.open(this.settings.keys);
    const [stored] = await this.objects.list(snapshotKey(id, salt), signal);
    const expected = sealedBytes(summary.sizeBytes);
    if (stored?.bytes !== expected) {
      throw new UnusableBackupError(
        id,
        `is truncated or altered: its snapshot has ${
          stored?.bytes ?? 0
        } bytes, not ${expected}`,
      );
    }
    return {
      summary,
      contents,
      snapshot: reading => this.snapshot(seal, summary, reading),
    };
  }

  /** Stores a backup, and reads it back before it counts. `snapshot` must throw at its end if it is not whole. */
  async save(
    draft: Draft,
    contents: Contents,
    snapshot: AsyncIterable<Buffer>,
    signal: AbortSignal,
  ): Promise<Summary> {
    const { id } = draft;
    const seal = new Seal(this.settings.keys[0]);
    const key = snapshotKey(id, seal.salt);
    let sizeBytes = 0;
    async function* counted(): AsyncGenerator<Buffer> {
      for await (const chunk of snapshot) {
        sizeBytes += chunk.length;
        yield chunk;
      }
    }
    await this.objects.abortUploads(startOf(id), signal);
    await this.objects.upload(key, seal.sealSnapshot(counted()), signal);
    try {
      const frames = this.snapshot(seal, { id, sizeBytes }, signal);
      while (!(await frames.next()).done) {
        // Reading a frame checks it.
      }
    } catch (error) {
      await this.objects.remove(key).catch(() => {});
      throw error;
    }
    const completedAt = new Date().toISOString();
    const text = seal.manifest({ ...draft, sizeBytes, completedAt }, contents);
    await this.objects.write(manifestKey(id), text, signal);
    return readManifest(id, text).summary;
  }

  async remove(id: string, signal?: AbortSignal): Promise<void> {
    await this.objects.remove(manifestKey(id), signal);
    for (const { key } of await this.objects.list(startOf(id), signal)) {
      await this.objects.remove(key, signal);
    }
  }

  close(): void {
    this.objects.close();
  }

  private snapshot(
    seal: Seal,
    summary: Pick<Summary, 'id' | 'sizeBytes'>,
    signal: AbortSignal,
  ): AsyncGenerator<Buffer> {
    const { objects } = this;
    const key = snapshotKey(summary.id, seal.salt);
    const total = sealedBytes(summary.sizeBytes);
    async function* ranges(): AsyncGenerator<Buffer> {
      for (let from = 0; from < total; from += READ_BYTES) {
        const length = Math.min(READ_BYTES, total - from);
        const bytes = await objects.read(key, { from, length }, signal);
        if (bytes?.length !== length) {
          throw new UnusableBackupError(summary.id, 'is truncated');
        }
        yield bytes;
      }
    }
    return seal.openSnapshot(ranges(), summary);
  }

  private async manifest(
    id: string,
    signal?: AbortSignal,
  ): Promise<Manifest | undefined> {
    const bytes = await this.objects.read(
      manifestKey(id),
      { from: 0, length: LARGEST_MANIFEST },
      signal,
    );
    return bytes && readManifest(id, bytes.toString());
  }

  private async entriesOf(
    object: StoredObject,
    signal?: AbortSignal,
  ): Promise<Entry[]> {
    const id = idOfManifest(object);
    const cacheKey = `${id} ${object.version}`;
    const cached = id ? this.entries.get(cacheKey) : [];
    if (!id || cached) {
      return cached ?? [];
    }
    const entries: Entry[] = [];
    try {
      const manifest = await this.manifest(id, signal);
      if (manifest) {
        entries.push({ summary: manifest.summary });
        entries[0].spec = manifest.open(this.settings.keys).contents.spec;
      }
    } catch (error) {
      if (!(error instanceof UnusableBackupError)) {
        throw error;
      }
    }
    this.entries.set(cacheKey, entries);
    return entries;
  }
}
