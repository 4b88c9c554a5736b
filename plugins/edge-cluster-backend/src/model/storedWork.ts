import {
  backupIdSchema,
  backupReasonSchema,
  operationSchema,
  runPhaseSchema,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { z } from 'zod';
import { storedDistributionsSchema } from './storedConfig';

/** Of a cluster or an operation. */
export const shortIdSchema = z.string().regex(/^[0-9a-f]{12}$/);

const requestKey = z
  .string()
  .optional()
  .describe('Recognises a repeat of the request.');

export const backupRequestSchema = z.object({
  id: backupIdSchema,
  createdAt: z.iso.datetime(),
  requestKey,
});

const backupRunSchema = z.object({
  id: z.string(),
  createdAt: z.string(),
  requestKey,
  reason: backupReasonSchema,
  phase: runPhaseSchema,
  message: z.string().optional(),
  isTooBroken: z
    .boolean()
    .optional()
    .describe('It failed because the cluster has no data that can be read.'),
  generation: z.int().optional(),
  upgradeTo: z.string().optional(),
});
export type BackupRun = z.infer<typeof backupRunSchema>;

const deletionSchema = z.object({
  since: z.string(),
  wasAsleep: z.boolean().optional(),
  failure: z.string().optional().describe("The last attempt's."),
  retryAt: z.string().optional(),
  isDone: z.boolean().optional().describe('The cluster may be torn down.'),
  noBackup: z.string().optional().describe('Why it is done without a backup.'),
});
export type Deletion = z.infer<typeof deletionSchema>;

export const backupsRecordSchema = z.object({
  runs: z
    .array(backupRunSchema)
    .describe('The last few, newest first. Only the first can be running.'),
  schedule: z.string().optional().describe('What nextBackupAt comes from.'),
  coversUpgradeTo: z.string().optional(),
  holderHash: z
    .string()
    .optional()
    .describe(
      'Of the owner, labels and retired devices that the store knows of.',
    ),
  deletion: deletionSchema
    .optional()
    .describe('How far the last backup of a cluster that is being deleted is.'),
});

export const operationRequestSchema = operationSchema
  .pick({ id: true, type: true, host: true })
  .extend({
    id: shortIdSchema,
    startedAt: z.iso.datetime(),
    backupId: backupIdSchema.optional(),
    skipBackup: z.boolean().optional(),
    requestKey,
  });
export type OperationRequest = z.infer<typeof operationRequestSchema>;

/** On the object that a move makes, from the host that it leaves. */
export const originSchema = z.object({
  clusterId: shortIdSchema,
  createdAt: z.string(),
  host: z.string(),
  uid: z.string(),
  endpoint: z.string().optional(),
  defaultApiPort: z.int().optional(),
  /** The images of its version, which may have left the offer. */
  distributions: storedDistributionsSchema.optional(),
  /** With its `backupId` once there is one. */
  request: operationRequestSchema,
  stoppedAt: z.string().optional(),
});
export type Origin = z.infer<typeof originSchema>;

export const workSchema = z.object({
  kind: z.enum(['restore', 'clone', 'recover', 'leave', 'arrive']),
  stage: z.enum([
    'Staging',
    'Saving',
    'Stopping',
    'Starting',
    'Reverting',
    'Cleaning',
    'Inviting',
    'Freezing',
    'Copying',
    'Verifying',
    'Switching',
    'Leaving',
    'Awaiting',
    'Arrived',
  ]),
  former: z
    .object({ dataVolume: z.string(), members: z.int() })
    .optional()
    .describe('What a restore goes back to if it fails.'),
  skipBackup: z.boolean().optional(),
  noBackup: z
    .string()
    .optional()
    .describe('Why a restore takes no backup of the data that it replaces.'),
  stoppedAt: z.string().optional(),
  failure: z.string().optional(),
});
export type Work = z.infer<typeof workSchema>;
