import {
  backupIdSchema,
  backupReasonSchema,
  operationSchema,
  runPhaseSchema,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { z } from 'zod';
import { optionalFlag, optionalText } from '../util/optionalFields';
import { storedDistributionsSchema } from './storedConfig';

/** The id of a cluster or an operation. */
export const shortIdSchema = z.string().regex(/^[0-9a-f]{12}$/);

const requestKey = optionalText('Detects a repeat of the request.');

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
  isTooBroken: optionalFlag("The cluster's data could not be read."),
  generation: z.int().optional(),
  upgradeTo: z.string().optional(),
});
export type BackupRun = z.infer<typeof backupRunSchema>;

const deletionSchema = z.object({
  since: z.string(),
  wasAsleep: z.boolean().optional(),
  failure: optionalText('Why the last attempt failed.'),
  retryAt: z.string().optional(),
  isDone: optionalFlag('The cluster may be torn down.'),
  noBackup: optionalText('Why the deletion goes on without a backup.'),
});
export type Deletion = z.infer<typeof deletionSchema>;

export const backupsRecordSchema = z.object({
  runs: z
    .array(backupRunSchema)
    .describe('Recent runs, newest first. Only the first can be running.'),
  schedule: optionalText('The schedule that nextBackupAt was computed from.'),
  coversUpgradeTo: z.string().optional(),
  holderHash: optionalText(
    'A hash of the owner, labels and retired devices last written to the store.',
  ),
  deletion: deletionSchema
    .optional()
    .describe('The progress of the final backup before a deletion.'),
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

/** What a move tells the new host about the cluster, in an annotation on the new object. */
export const originSchema = z.object({
  clusterId: shortIdSchema,
  createdAt: z.string(),
  host: z.string(),
  uid: z.string(),
  endpoint: z.string().optional(),
  defaultApiPort: z.int().optional(),
  /** The images of the cluster's version, which may have left the offer. */
  distributions: storedDistributionsSchema.optional(),
  /** Gets a `backupId` once the move has taken its backup. */
  request: operationRequestSchema,
  stoppedAt: z.string().optional(),
});
export type Origin = z.infer<typeof originSchema>;

export const workSchema = z.object({
  kind: z.enum(['restore', 'clone', 'recover', 'leave', 'arrive', 'rotate']),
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
    'Halting',
    'Replacing',
    'Resuming',
    'Recording',
  ]),
  former: z
    .object({ dataVolume: z.string(), members: z.int() })
    .optional()
    .describe('The datastore that a failed restore goes back to.'),
  skipBackup: z.boolean().optional(),
  noBackup: optionalText(
    'Why a restore takes no backup of the data that it replaces.',
  ),
  devices: z.int().optional().describe('How many devices a rotation removes.'),
  tokenSecrets: z
    .int()
    .optional()
    .describe('How many token Secrets a rotation has left with a dead token.'),
  stoppedAt: z.string().optional(),
  failure: z.string().optional(),
});
export type Work = z.infer<typeof workSchema>;
