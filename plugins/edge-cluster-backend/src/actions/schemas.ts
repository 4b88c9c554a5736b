import {
  clusterRequestSchema,
  clusterSchema,
  clusterSpecSchema,
  clusterStatusSchema,
  dnsLabelSchema,
  durationSchema,
  parseDurationSeconds,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { z } from 'zod';

const LONGEST_TIMEOUT_SECONDS = 86_400;

const name = dnsLabelSchema.describe("The cluster's name.");

const timeout = durationSchema
  .refine(value => {
    const seconds = parseDurationSeconds(value) ?? 1;
    return seconds >= 1 && seconds <= LONGEST_TIMEOUT_SECONDS;
  }, 'must be between 1s and 1d')
  .default('10m')
  .describe('How long the action may take, such as 90s or 15m.');

const wait = z
  .boolean()
  .default(true)
  .describe('Whether to wait until the work is done.');

export const createInputSchema = clusterRequestSchema.extend({
  defaultWorkers: clusterSpecSchema.shape.workers.shape.count
    .optional()
    .describe(
      'The worker count to use if none is given and the owner may have workers on the host.',
    ),
  wait,
  timeout,
});

export const waitInputSchema = z.strictObject({ name, timeout });

export const deleteInputSchema = waitInputSchema.extend({ wait });

/** The other fields are a merge patch, which only the API can check: it has the cluster to merge into. */
export const updateInputSchema = deleteInputSchema.loose();

/** What the update action shows of its input. */
export const updateFieldsSchema = clusterRequestSchema
  .partial()
  .extend(deleteInputSchema.shape);

export const outputSchema = z.object({
  name,
  id: clusterSchema.shape.id.optional(),
  entityRef: clusterSchema.shape.entityRef.optional(),
  endpoint: clusterStatusSchema.shape.endpoint,
  phase: z
    .string()
    .optional()
    .describe("The cluster's last phase, or Deleted once it is gone."),
});
export type ActionOutput = z.infer<typeof outputSchema>;
