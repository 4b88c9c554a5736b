import { clusterSpecSchema } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { z } from 'zod';
import type { BackupKey } from '../config/backupsSchema';
import { parseJson } from '../util/json';
import { envelopeSchema, FORMAT_VERSION, Seal } from './format';

const holderSchema = clusterSpecSchema.pick({ owner: true, labels: true });
/** What rights over the backups of a cluster that is gone are judged by. */
export type Holder = z.infer<typeof holderSchema>;

const recordSchema = holderSchema.extend({ recordedAt: z.iso.datetime() });
/** Says that a cluster has changed hands since a backup. */
export type OwnerRecord = z.infer<typeof recordSchema>;

const storedSchema = envelopeSchema
  .omit({ summary: true })
  .extend({ keyId: z.string() });

export function holderOf({ owner, labels }: Holder): Holder {
  return { owner, labels: labels ?? {} };
}

export function sealOwnerRecord(
  clusterId: string,
  record: OwnerRecord,
  key: BackupKey,
): string {
  const seal = new Seal(key);
  const plain = Buffer.from(JSON.stringify(recordSchema.parse(record)));
  return JSON.stringify({
    formatVersion: FORMAT_VERSION,
    salt: seal.salt,
    keyId: key.id,
    sealed: seal.encrypt('owner', 0, plain, clusterId).toString('base64'),
  });
}

/** Undefined unless one of the keys vouches for it as this cluster's. */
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
  return plain && recordSchema.safeParse(parseJson(plain.toString())).data;
}
