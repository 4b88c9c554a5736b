import { z } from 'zod';
import { eventRowSchema } from './events';
import { dnsLabelSchema } from './fields';
import { nodeRowSchema, podRowSchema } from './rows';

export const objectConditionSchema = z.object({
  type: z.string(),
  status: z.string(),
  reason: z.string().optional(),
  message: z.string().optional(),
  since: z.string().optional(),
});
/** A condition of a node or a pod. @internal */
export type ObjectCondition = z.infer<typeof objectConditionSchema>;

/** @internal */
export const nodeDetailsSchema = nodeRowSchema.extend({
  conditions: z.array(objectConditionSchema),
  addresses: z.array(z.object({ type: z.string(), address: z.string() })),
  labels: z.record(z.string(), z.string()),
  taints: z.array(z.string()).describe('As kubectl prints them.'),
  system: z.object({
    operatingSystem: z.string().optional(),
    kernelVersion: z.string().optional(),
    containerRuntime: z.string().optional(),
  }),
});
/** @public */
export type NodeDetails = z.infer<typeof nodeDetailsSchema>;

const containerRunSchema = z.object({
  state: z.enum(['Waiting', 'Running', 'Terminated']),
  reason: z.string().optional(),
  message: z.string().optional(),
  exitCode: z.int().optional(),
  since: z.string().optional(),
});

export const containerDetailsSchema = containerRunSchema.extend({
  name: z.string(),
  type: z.enum(['init', 'main', 'ephemeral']),
  image: z.string(),
  ready: z.boolean(),
  restarts: z.int(),
  previous: containerRunSchema
    .optional()
    .describe("The container's previous run, whose log can be read too."),
});
/** @internal */
export type ContainerDetails = z.infer<typeof containerDetailsSchema>;

/** @internal */
export const podDetailsSchema = podRowSchema.extend({
  containers: z.array(containerDetailsSchema),
  defaultContainer: z
    .string()
    .optional()
    .describe('The container whose log kubectl shows when none is named.'),
  conditions: z.array(objectConditionSchema),
  events: z.array(eventRowSchema).describe('The newest 50, newest first.'),
});
/** @public */
export type PodDetails = z.infer<typeof podDetailsSchema>;

/** @public */
export interface PodName {
  namespace: string;
  name: string;
}

export const logQuerySchema = z.strictObject({
  container: dnsLabelSchema
    .optional()
    .describe("The pod's default or first container unless given."),
  tailLines: z.coerce
    .number()
    .int()
    .min(0)
    .max(100_000)
    .optional()
    .describe('Lines from the end: 1,000 unless given.'),
  previous: z.stringbool().optional().describe('Read the previous run.'),
  follow: z.stringbool().optional().describe('Keep sending new lines.'),
  timestamps: z.stringbool().optional(),
});
/** @public */
export type LogQuery = z.infer<typeof logQuerySchema>;

const useSchema = z.object({ allocatable: z.number(), requested: z.number() });

/** What the nodes offer, against what the unfinished pods on them ask for. */
export const capacitySchema = z.object({
  cpu: useSchema.describe('In cores.'),
  memory: useSchema.describe('In bytes.'),
  pods: useSchema,
});
/** @public */
export type Capacity = z.infer<typeof capacitySchema>;
