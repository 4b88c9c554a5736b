import {
  createCipheriv,
  createDecipheriv,
  hkdfSync,
  randomBytes,
} from 'node:crypto';
import { InputError } from '@backstage/errors';
import { z } from 'zod';
import type { BackupKey } from '../../../config/backupsSchema';
import { inPiecesOf } from '../../../util/chunks';
import { nestsDeeperThan, parseJson } from '../../../util/json';
import {
  Contents,
  contentsSchema,
  Summary,
  summarySchema,
} from './storedShapes';

export type { Contents, Summary };

// docs/backup-format.md describes all of this.
const FORMAT_VERSION = 2;
// Format 2 has changed only the JSON, so it derives its keys as format 1 does.
const KEY_LABEL = 'edge-cluster backup 1';
const CIPHER = 'aes-256-gcm';
const TAG_BYTES = 16;
// A manifest nests two levels deep. Thousands would overflow the stack when its summary is serialised.
const MAX_MANIFEST_DEPTH = 16;
const FRAME_BYTES = 1024 * 1024;
export const SEALED_FRAME_BYTES = FRAME_BYTES + TAG_BYTES;

/** A backup that no retry can make usable. `what` completes "The backup … ". */
export class UnusableBackupError extends InputError {
  constructor(id: string, what: string) {
    super(`The backup ${id} ${what}`);
  }
}

export const envelopeSchema = z.object({
  formatVersion: z.literal([1, FORMAT_VERSION]),
  salt: z.string().regex(/^[0-9a-f]{64}$/),
  summary: z.unknown(),
  sealed: z.base64(),
});

export interface BackupManifest {
  summary: Summary;
  salt: string;
  /** Throws unless one of the keys authenticates the whole manifest. */
  open(keys: BackupKey[]): { contents: Contents; seal: Seal };
}

/** The derived keys of one attempt at one backup. Each attempt has its own salt, so no nonce is reused with a key. */
export class Seal {
  constructor(
    private readonly key: BackupKey,
    readonly salt: string = randomBytes(32).toString('hex'),
  ) {}

  manifest(summary: Omit<Summary, 'keyId'>, contents: Contents): string {
    const open = {
      formatVersion: FORMAT_VERSION,
      salt: this.salt,
      summary: summarySchema.parse({ ...summary, keyId: this.key.id }),
    };
    const sealed = this.encrypt(
      'manifest',
      0,
      Buffer.from(JSON.stringify(contentsSchema.parse(contents))),
      JSON.stringify(open.summary),
    );
    return JSON.stringify(
      { ...open, sealed: sealed.toString('base64') },
      null,
      2,
    );
  }

  async *sealSnapshot(snapshot: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
    let index = 0;
    for await (const frame of inPiecesOf(FRAME_BYTES, snapshot)) {
      yield this.encrypt('snapshot', index++, frame);
    }
  }

  /** Yields only authenticated bytes, and throws at the end if any are missing. */
  async *openSnapshot(
    sealed: AsyncIterable<Buffer> | Iterable<Buffer>,
    { id, sizeBytes }: Pick<Summary, 'id' | 'sizeBytes'>,
  ): AsyncGenerator<Buffer> {
    let index = 0;
    let given = 0;
    for await (const piece of inPiecesOf(SEALED_FRAME_BYTES, sealed)) {
      const frame = this.decrypt('snapshot', index++, piece);
      if (!frame) {
        throw new UnusableBackupError(id, 'has been altered or damaged');
      }
      given += frame.length;
      yield frame;
    }
    if (given !== sizeBytes) {
      throw new UnusableBackupError(id, 'is truncated');
    }
  }

  /** Undefined if authentication fails. */
  decrypt(
    part: Part,
    index: number,
    sealed: Buffer,
    context: string = '',
  ): Buffer | undefined {
    if (sealed.length < TAG_BYTES) {
      return undefined;
    }
    const key = this.keyFor(part);
    const decipher = createDecipheriv(CIPHER, key, nonceOf(index), {
      authTagLength: TAG_BYTES,
    });
    decipher.setAAD(Buffer.from(context));
    decipher.setAuthTag(sealed.subarray(-TAG_BYTES));
    const plain = decipher.update(sealed.subarray(0, -TAG_BYTES));
    try {
      decipher.final();
      return plain;
    } catch {
      return undefined;
    }
  }

  encrypt(
    part: Part,
    index: number,
    plain: Buffer,
    context: string = '',
  ): Buffer {
    const cipher = createCipheriv(CIPHER, this.keyFor(part), nonceOf(index));
    cipher.setAAD(Buffer.from(context));
    return Buffer.concat([
      cipher.update(plain),
      cipher.final(),
      cipher.getAuthTag(),
    ]);
  }

  private keyFor(part: Part): Buffer {
    const salt = Buffer.from(this.salt, 'hex');
    const info = `${KEY_LABEL} ${part}`;
    return Buffer.from(hkdfSync('sha256', this.key.secret, salt, info, 32));
  }
}

type Part = 'manifest' | 'snapshot' | 'owner';

function nonceOf(index: number): Buffer {
  const nonce = Buffer.alloc(12);
  nonce.writeUInt32BE(index, 8);
  return nonce;
}

export function sealedBytes(sizeBytes: number): number {
  return sizeBytes + Math.ceil(sizeBytes / FRAME_BYTES) * TAG_BYTES;
}

/** `id` comes from the object's key, so that one backup cannot pass for another. */
export function readManifest(id: string, text: string): BackupManifest {
  const refusal = (what: string): Error => new UnusableBackupError(id, what);
  const later = 'is in the format of a later release. Upgrade the plugin';
  const json = parseJson(text);
  if (
    z.object({ formatVersion: z.int().gt(FORMAT_VERSION) }).safeParse(json)
      .success
  ) {
    throw refusal(later);
  }
  const envelope = envelopeSchema.safeParse(json).data;
  const summary = summarySchema.safeParse(envelope?.summary).data;
  if (
    !envelope ||
    nestsDeeperThan(text, MAX_MANIFEST_DEPTH) ||
    summary?.id !== id ||
    !id.startsWith(`${summary.clusterId}-`)
  ) {
    throw refusal('has a damaged manifest');
  }
  return {
    summary,
    salt: envelope.salt,
    open: keys => {
      const key = keys.find(each => each.id === summary.keyId);
      if (!key) {
        throw refusal(
          `needs the key "${summary.keyId}", which is not in edgeCluster.backups.keys`,
        );
      }
      const seal = new Seal(key, envelope.salt);
      const plain = seal.decrypt(
        'manifest',
        0,
        Buffer.from(envelope.sealed, 'base64'),
        JSON.stringify(envelope.summary),
      );
      if (!plain) {
        throw refusal(
          `has been altered, or the key "${key.id}" is not the one that it was made with`,
        );
      }
      const contents = contentsSchema.safeParse(
        parseJson(plain.toString()),
      ).data;
      if (!contents) {
        throw refusal(later);
      }
      return { contents, seal };
    },
  };
}
