import { z } from 'zod';
import { backupIdSchema } from './backupFields';
import { distributionSchema } from './cluster';
import { dnsLabelSchema, ownerSchema } from './fields';
import { listQuerySchema } from './list';
import { runPhaseSchema, timestampSchema } from './status';

/** @internal */
export const backupReasonSchema = z.enum([
  'OnDemand',
  'Scheduled',
  'Upgrade',
  'Move',
  'Restore',
  'Delete',
  'Expiry',
]);
/** @internal */
export type BackupReason = z.infer<typeof backupReasonSchema>;

/** @internal */
export const backupSchema = z.object({
  id: backupIdSchema,
  cluster: z.string().describe('The name that its cluster had.'),
  clusterId: z.string(),
  owner: z.string().describe("Its cluster's owner, or else the last one."),
  phase: runPhaseSchema,
  message: z.string().describe('Why it failed. Otherwise empty.'),
  reason: backupReasonSchema,
  createdAt: timestampSchema,
  completedAt: timestampSchema.optional(),
  expiresAt: timestampSchema
    .optional()
    .describe(
      'When it lapses. Only one from before a restore, a delete or an expiry does.',
    ),
  distribution: distributionSchema,
  version: z.string().describe('The newest that may have written its data.'),
  sizeBytes: z.int().optional().describe('Of the snapshot.'),
  keyId: z.string().optional().describe('The key in the config that opens it.'),
});
/** @public */
export type Backup = z.infer<typeof backupSchema>;

/** @internal */
export const backupQuerySchema = listQuerySchema.extend({
  cluster: dnsLabelSchema
    .optional()
    .describe(
      'Those of the cluster that has this name. If none has, those of all that had it.',
    ),
  clusterId: z
    .string()
    .regex(/^[0-9a-f]{12}$/, 'must be the id of a cluster')
    .optional(),
  owner: ownerSchema.optional(),
  phase: runPhaseSchema.optional(),
});

/** @internal */
export const restoreRequestSchema = z.strictObject({
  backupId: backupIdSchema.describe("One of the cluster's own backups."),
});

/** @internal */
export const moveRequestSchema = z.strictObject({
  host: dnsLabelSchema.describe('The host to move the cluster to.'),
});

/** A cluster that is gone, and that a recovery from its newest backup can bring back. */
export const deletedClusterSchema = z.object({
  name: z.string(),
  id: z.string(),
  owner: z.string(),
  distribution: distributionSchema,
  version: z.string(),
  backupId: backupIdSchema.describe('For fromBackup, with keepIdentity.'),
  backedUpAt: timestampSchema,
  expiresAt: timestampSchema.optional().describe('When that backup lapses.'),
});

/** @public */
export type DeletedCluster = z.infer<typeof deletedClusterSchema>;
