import {
  dnsLabelSchema,
  durationUpTo,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { z } from 'zod';
import { durationMs } from '../util/units';
import { DEFAULT_BUSYBOX_IMAGE } from './distributionsSchema';
import { areDistinct } from './fields';

const s3Schema = z
  .strictObject({
    endpoint: z.url({ protocol: /^https?$/ }).optional(),
    region: z.string().min(1).default('us-east-1'),
    bucket: z.string().min(1),
    prefix: z
      .string()
      .default('')
      .transform(prefix => prefix.replace(/^\/+|\/+$/g, ''))
      .transform(prefix => prefix && `${prefix}/`),
    forcePathStyle: z.boolean().optional(),
    accessKeyId: z.string().min(1).optional(),
    secretAccessKey: z.string().min(1).optional(),
  })
  .refine(s3 => Boolean(s3.accessKeyId) === Boolean(s3.secretAccessKey), {
    path: ['secretAccessKey'],
    error: 'must be given together with accessKeyId',
  });

const keySchema = z.strictObject({
  id: dnsLabelSchema,
  // A key that came from a file may end in a line break on one machine and not on another.
  secret: z
    .string()
    .trim()
    .min(32, 'must have at least 32 characters: use openssl rand -base64 32'),
});

export const backupsSchema = z
  .strictObject({
    s3: s3Schema,
    keys: z
      .array(keySchema)
      .min(1, 'needs at least one key')
      .refine(keys => areDistinct('id', keys), 'must not have an id twice'),
    maxOnDemand: z.int().min(1).default(20),
    safetyRetention: durationUpTo('3650d').default('7d'),
    transferImage: z.string().min(1).default(DEFAULT_BUSYBOX_IMAGE),
  })
  .transform(backups => ({
    ...backups,
    safetyRetentionMs: durationMs(backups.safetyRetention),
  }));

export type BackupSettings = z.output<typeof backupsSchema>;
export type BackupKey = z.output<typeof keySchema>;
