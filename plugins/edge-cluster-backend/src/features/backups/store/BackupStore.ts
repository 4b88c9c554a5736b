import type { BackupSettings } from '../../../config/backupsSchema';
import { clusterIdOf, newBackupId } from '../../../model/backupIds';
import type { RetiredDevice } from '../../../model/revocations';
import { lastRotation } from '../../../pki/rotatedKeys';
import { sameJson } from '../../../util/json';
import { Semaphore } from '../../../util/Semaphore';
import { retrying } from '../../../util/timing';
import {
  BackupManifest,
  Contents,
  readManifest,
  Seal,
  SEALED_FRAME_BYTES,
  sealedBytes,
  Summary,
  UnusableBackupError,
} from './format';
import {
  backupIdIn,
  manifestKey,
  ownerKey,
  snapshotKey,
  startOf,
} from './objectKeys';
import { ObjectStore } from './ObjectStore';
import { Ownership, ownershipOf, sealOwnerRecord } from './ownerRecord';
import {
  Entry,
  isRestorable,
  MAX_MANIFEST_BYTES,
  StoreIndex,
} from './StoreIndex';

const READ_BYTES = 8 * SEALED_FRAME_BYTES;
// The S3 client does not try again once an answer has begun.
const READ_TRIES = 3;
// What a manifest grows by once its snapshot's size is known.
const SIZE_DIGITS = 16;
const TRANSFERS_AT_ONCE = 4;
const MAX_WAITING_TRANSFERS = 5_000;
// A younger snapshot without a manifest may still be uploading, from a copy of the cluster that was given up for lost.
const ABANDONED_AFTER_MS = 24 * 3_600_000;

/** A backup whose manifest has been authenticated, and whose snapshot has the right size. */
export interface OpenBackup {
  summary: Summary;
  contents: Contents;
  snapshot(signal: AbortSignal): AsyncGenerator<Buffer>;
}

export type Draft = Omit<Summary, 'keyId' | 'sizeBytes' | 'completedAt'>;

function lastRetired(entries: Entry[]): RetiredDevice[] {
  return (
    entries.find(({ ownership }) => ownership)?.ownership?.retiredNodes ?? []
  );
}

function lastRotationIn(entries: Entry[]): string | undefined {
  return lastRotation(
    ...entries.flatMap(entry => [
      entry.keysRotatedAt,
      entry.ownership?.keysRotatedAt,
    ]),
  );
}

/** A backup is its snapshot and a manifest, which is written last and removed first. */
export class BackupStore {
  /** Limits concurrent uploads and downloads, each of which holds about 30 MiB. */
  readonly transfers = new Semaphore(TRANSFERS_AT_ONCE, MAX_WAITING_TRANSFERS);
  private readonly objects: ObjectStore;
  private readonly index: StoreIndex;

  constructor(readonly settings: BackupSettings) {
    this.objects = new ObjectStore(settings.s3);
    this.index = new StoreIndex(this.objects, settings.keys);
  }

  /** Newest first. A backup whose manifest cannot be read is left out. */
  async list(clusterId?: string, signal?: AbortSignal): Promise<Entry[]> {
    const prefix = clusterId ? `${clusterId}/` : '';
    const objects = await this.objects.list(prefix, signal);
    return this.index.entriesIn(objects, signal);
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
    const bytes = stored?.bytes ?? 0;
    if (!stored || bytes !== expected) {
      const what = `is truncated or altered: its snapshot has ${bytes} bytes, not ${expected}`;
      throw new UnusableBackupError(id, what);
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
    const manifest = (): string => {
      const completedAt = new Date().toISOString();
      return seal.manifest({ ...draft, sizeBytes, completedAt }, contents);
    };
    // Building the manifest now finds an invalid or oversized one before the upload.
    if (Buffer.byteLength(manifest()) > MAX_MANIFEST_BYTES - SIZE_DIGITS) {
      throw new Error('its spec is too large for a manifest');
    }
    await this.objects.abortUploads(startOf(id), signal);
    try {
      await this.objects.upload(key, seal.sealSnapshot(counted()), signal);
      const frames = this.snapshot(seal, { id, sizeBytes }, signal);
      while (!(await frames.next()).done) {
        // Reading a frame checks it.
      }
      const text = manifest();
      await this.objects.write(manifestKey(id), text, signal);
      return readManifest(id, text).summary;
    } catch (error) {
      // The manifest may have been stored although its answer was lost.
      const stored = await this.manifest(id).catch(() => undefined);
      if (stored?.salt === seal.salt) {
        return stored.summary;
      }
      await this.objects.remove(key).catch(() => {});
      throw error;
    }
  }

  async remove(id: string, signal?: AbortSignal): Promise<void> {
    const clusterId = clusterIdOf(id);
    await this.objects.remove(manifestKey(id), signal);
    const objects = await this.objects.list(`${clusterId}/`, signal);
    const isLast = objects.every(({ key }) => (backupIdIn(key) ?? id) === id);
    for (const { key } of objects) {
      if (backupIdIn(key) === id || (isLast && key === ownerKey(clusterId))) {
        await this.objects.remove(key, signal);
      }
    }
  }

  /** Removes the snapshots of failed attempts at the cluster's other backups. */
  async removeLeftoversBeside(id: string, signal: AbortSignal): Promise<void> {
    const objects = await this.objects.list(`${clusterIdOf(id)}/`, signal);
    const keys = objects.map(({ key }) => key);
    const abandonedBefore = new Date(Date.now() - ABANDONED_AFTER_MS);
    const entries = await this.index.entriesIn(objects, signal);
    for (const key of keys.filter(each => each.endsWith('.snapshot'))) {
      const other = backupIdIn(key) ?? id;
      const entry = entries.find(({ summary }) => summary.id === other);
      const isLeftOver = keys.includes(manifestKey(other))
        ? entry?.spec && entry.snapshot !== key
        : other < newBackupId(clusterIdOf(id), abandonedBefore);
      if (other !== id && isLeftOver) {
        await this.objects.remove(key, signal);
      }
    }
  }

  /** The devices that the cluster was last known to have retired. */
  async retiredNodes(
    clusterId: string,
    signal: AbortSignal,
  ): Promise<RetiredDevice[]> {
    return lastRetired(await this.list(clusterId, signal));
  }

  /** When the cluster's keys were last known to be rotated, and a backup that holds those keys. */
  async lastRotation(
    clusterId: string,
    signal: AbortSignal,
  ): Promise<{ rotatedAt?: string; backupId?: string }> {
    const entries = await this.list(clusterId, signal);
    const rotatedAt = lastRotationIn(entries);
    const holder = entries.find(
      entry => isRestorable(entry) && entry.keysRotatedAt === rotatedAt,
    );
    return { rotatedAt, backupId: holder?.summary.id };
  }

  /** Records who owns the cluster's backups once the cluster is gone. Without `retiredNodes`, the stored list of those is kept. A stored rotation is never forgotten. */
  async recordOwnership(
    clusterId: string,
    { retiredNodes, ...rest }: Ownership,
    signal: AbortSignal,
  ): Promise<void> {
    const entries = await this.list(clusterId, signal);
    const ownership = ownershipOf({
      ...rest,
      retiredNodes: retiredNodes ?? lastRetired(entries),
      keysRotatedAt: lastRotation(rest.keysRotatedAt, lastRotationIn(entries)),
    });
    if (entries.some(entry => !sameJson(entry.ownership, ownership))) {
      const record = { ...ownership, recordedAt: new Date().toISOString() };
      const text = sealOwnerRecord(clusterId, record, this.settings.keys[0]);
      await this.objects.write(ownerKey(clusterId), text, signal);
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
        const bytes = await retrying(READ_TRIES, signal, () =>
          objects.read(key, { from, length }, signal),
        );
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
  ): Promise<BackupManifest | undefined> {
    const bytes = await this.objects.read(
      manifestKey(id),
      { from: 0, length: MAX_MANIFEST_BYTES },
      signal,
    );
    return bytes && readManifest(id, bytes.toString());
  }
}
