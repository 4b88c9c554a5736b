import {
  backupIdSchema,
  backupReasonSchema,
  operationSchema,
  runPhaseSchema,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { z } from 'zod';
import { distributionsSchema } from '../config/distributionsSchema';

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
  generation: z.int().optional(),
  upgradeTo: z.string().optional(),
});
export type BackupRun = z.infer<typeof backupRunSchema>;

export const backupsRecordSchema = z.object({
  runs: z
    .array(backupRunSchema)
    .describe('The last few, newest first. Only the first can be running.'),
  schedule: z.string().optional().describe('What nextBackupAt comes from.'),
  coversUpgradeTo: z.string().optional(),
  holderHash: z
    .string()
    .optional()
    .describe('Of the owner and labels that the store knows of.'),
});

export const operationRequestSchema = operationSchema
  .pick({ id: true, type: true, host: true })
  .extend({
    id: shortIdSchema,
    startedAt: z.iso.datetime(),
    backupId: backupIdSchema.optional(),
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
  distributions: distributionsSchema.optional(),
  /** With its `backupId` once there is one. */
  request: operationRequestSchema,
  stoppedAt: z.string().optional(),
});
export type Origin = z.infer<typeof originSchema>;

export const workSchema = z.object({
  kind: z.enum(['restore', 'clone', 'recover', 'leave', 'arrive']),
  stage: z.enum([
    'Staging',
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
  stoppedAt: z.string().optional(),
  failure: z.string().optional(),
});
export type Work = z.infer<typeof workSchema>;
