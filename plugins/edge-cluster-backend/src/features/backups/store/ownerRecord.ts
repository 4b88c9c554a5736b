import { z } from 'zod';
import type { BackupKey } from '../../../config/backupsSchema';
import { parseJson } from '../../../util/json';
import { envelopeSchema, Seal } from './format';
import { OwnerRecord, ownerRecordSchema } from './storedShapes';

// The record has since gained only optional fields, so its version is still 1.
const RECORD_VERSION = 1;

/** The owner and labels that decide rights to a deleted cluster's backups, and the retired devices and former keys that its recovery keeps out. */
export type Ownership = Omit<OwnerRecord, 'recordedAt'>;

const storedSchema = envelopeSchema
  .omit({ summary: true })
  .extend({ keyId: z.string() });

export function ownershipOf({
  owner,
  labels,
  retiredNodes,
  keysRotatedAt,
}: Ownership): Ownership {
  return {
    owner,
    labels: labels ?? {},
    ...(retiredNodes?.length ? { retiredNodes } : {}),
    ...(keysRotatedAt && { keysRotatedAt }),
  };
}

export function sealOwnerRecord(
  clusterId: string,
  record: OwnerRecord,
  key: BackupKey,
): string {
  const seal = new Seal(key);
  const plain = Buffer.from(JSON.stringify(ownerRecordSchema.parse(record)));
  return JSON.stringify({
    formatVersion: RECORD_VERSION,
    salt: seal.salt,
    keyId: key.id,
    sealed: seal.encrypt('owner', 0, plain, clusterId).toString('base64'),
  });
}

/** Undefined unless one of the keys authenticates the record as this cluster's. */
export function openOwnerRecord(
  clusterId: string,
  text: string,
  keys: BackupKey[],
): OwnerRecord | undefined {
  const stored = storedSchema.safeParse(parseJson(text)).data;
  const key = keys.find(({ id }) => id === stored?.keyId);
  const plain =
    stored &&
    key &&
    new Seal(key, stored.salt).decrypt(
      'owner',
      0,
      Buffer.from(stored.sealed, 'base64'),
      clusterId,
    );
  return plain && ownerRecordSchema.safeParse(parseJson(plain.toString())).data;
}
