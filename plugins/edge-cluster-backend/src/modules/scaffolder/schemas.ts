import {
  backupIdSchema,
  clusterRequestSchema,
  clusterSchema,
  clusterSpecSchema,
  clusterStatusSchema,
  dnsLabelSchema,
  durationSchema,
  ingressUrlSchema,
  kubeconfigRequestSchema,
  moveRequestSchema,
  operationSchema,
  parseDurationSeconds,
  restoreRequestSchema,
  roleSchema,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { z } from 'zod';
import { optionalFlag, optionalText } from '../../util/optionalFields';

const MAX_TIMEOUT_SECONDS = 86_400;

export const name = dnsLabelSchema.describe("The cluster's name.");

export const timeout = durationSchema
  .refine(value => {
    const seconds = parseDurationSeconds(value) ?? 1;
    return seconds >= 1 && seconds <= MAX_TIMEOUT_SECONDS;
  }, 'must be between 1s and 1d')
  .default('10m')
  .describe('How long the action may take, such as 90s or 15m.');

export const wait = z
  .boolean()
  .default(true)
  .describe('Whether to wait until the work is done.');

export const acceptLoss = optionalFlag(
  'Go ahead although volumes, devices or the cluster would be lost. Without it, such a step fails and names each loss.',
);

const skipBackup = optionalFlag('Take no backup of the present data first.');

export const createInputSchema = clusterRequestSchema.extend({
  addonValues: optionalText(
    'Values for entries of addons, as a JSON object by add-on name. It is text, so that it can come from a task secret.',
  ),
  defaultWorkers: clusterSpecSchema.shape.workers.shape.count
    .optional()
    .describe(
      'The worker count to use if no count, autoscale, shared nodes or fromBackup is given, and the owner may have workers on the host.',
    ),
  preferShared: optionalFlag(
    'Give a new cluster shared nodes if the owner may have them on the host, and no workers or fromBackup are given. It goes before defaultWorkers.',
  ),
  unlessShared: z
    .strictObject({
      workers: clusterRequestSchema.shape.workers,
      storage: clusterRequestSchema.shape.storage,
    })
    .optional()
    .describe(
      'The workers and storage to use if none are given, and the new or existing cluster has no shared nodes.',
    ),
  ifExists: z
    .enum(['fail', 'update'])
    .default('fail')
    .describe(
      'With update, a cluster that has this name and owner gets the fields that are given, and keeps the others. labels, addons and access each replace what it has.',
    ),
  matchLabels: clusterSpecSchema.shape.labels.describe(
    'With ifExists: update, the step fails unless the existing cluster has these labels. They must also be in labels.',
  ),
  acceptLoss,
  wait,
  waitForEntity: optionalFlag(
    'With false, the wait ends before the cluster is in the catalog, so that the next step can deploy sooner.',
  ),
  timeout,
});

export const waitInputSchema = z.strictObject({ name, timeout });

export const deleteInputSchema = waitInputSchema.extend({ skipBackup, wait });

const updateOptionsSchema = waitInputSchema.extend({ acceptLoss, wait });

/** The other fields are a merge patch, which only the API can check: it has the cluster to merge into. */
export const updateInputSchema = updateOptionsSchema.loose();

/** What the update action shows of its input. */
export const updateFieldsSchema = clusterRequestSchema
  .partial()
  .extend(updateOptionsSchema.shape);

export const kubeconfigInputSchema = kubeconfigRequestSchema.safeExtend({
  name,
  ttl: durationSchema
    .default('15m')
    .describe('How long it works: from 10m to the configured maximum.'),
  path: z
    .string()
    .max(255)
    .optional()
    .describe(
      'The file to write, in the workspace: kubeconfigs/<name>.kubeconfig unless given.',
    ),
  timeout,
});

export const backupInputSchema = z.strictObject({ name, wait, timeout });

export const restoreInputSchema = z.strictObject({
  name,
  ...restoreRequestSchema.shape,
  recoverIfDeleted: optionalFlag(
    'If the cluster has been deleted, bring it back from the backup, with its identity.',
  ),
  acceptLoss,
  skipBackup,
  wait,
  timeout,
});

export const moveInputSchema = z.strictObject({
  name,
  ...moveRequestSchema.shape,
  acceptLoss,
  wait,
  timeout,
});

export const rotateKeysInputSchema = updateOptionsSchema;

export const outputSchema = z.object({
  name,
  id: clusterSchema.shape.id.optional(),
  entityRef: clusterSchema.shape.entityRef.optional(),
  endpoint: clusterStatusSchema.shape.endpoint,
  phase: optionalText("The cluster's last phase, or Deleted once it is gone."),
});
export type ActionOutput = z.infer<typeof outputSchema>;

export const urls = z
  .array(ingressUrlSchema)
  .optional()
  .describe(
    "Where the host serves this step's Ingresses, in a cluster with shared nodes.",
  );

const safetyBackup = clusterSchema.shape.safetyBackup.describe(
  'Whether a backup of the present data was planned, and how long it is kept or why none is taken.',
);

export const deleteOutputSchema = outputSchema.extend({ safetyBackup });
export type DeleteOutput = z.infer<typeof deleteOutputSchema>;

export const kubeconfigOutputSchema = outputSchema.extend({
  path: z.string().describe('The file, from the workspace.'),
  kubeconfigId: optionalText('What revoking it takes.'),
  role: roleSchema.optional().describe('The role that it has.'),
  expiresAt: optionalText('When it stops working.'),
});

export const backupOutputSchema = outputSchema.extend({
  backupId: backupIdSchema.describe("The backup's id."),
});

export const operationOutputSchema = outputSchema.extend({
  operationId: operationSchema.shape.id
    .optional()
    .describe("The id in the cluster's status.operation."),
  message: operationSchema.shape.message
    .optional()
    .describe('What is left for you to do, or without wait, what it is doing.'),
  downtimeSeconds: operationSchema.shape.downtimeSeconds,
});

export const restoreOutputSchema = operationOutputSchema.extend({
  safetyBackup,
  safetyBackupId: operationSchema.shape.safetyBackupId,
});
export type OperationOutput = z.infer<typeof restoreOutputSchema>;
