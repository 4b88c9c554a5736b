import { z } from 'zod';
import { dnsLabelSchema } from './fields';
import {
  clusterPageSchema,
  labelSelectorSchema,
  listQuerySchema,
} from './list';
import { nodeRowSchema } from './rows';
import { timestampSchema } from './status';

const freshnessShape = {
  stale: z
    .boolean()
    .optional()
    .describe(
      'Whether this is the last known state, since the cluster is asleep or out of reach.',
    ),
  observedAt: timestampSchema
    .optional()
    .describe('When a stale state was last known to be true.'),
};

/** @internal */
export const fleetNodeSchema = nodeRowSchema
  .pick({
    name: true,
    createdAt: true,
    ready: true,
    type: true,
    version: true,
    lag: true,
    internalIp: true,
  })
  .extend({
    cluster: z.string(),
    entityRef: z.string().describe("The cluster's entity in the catalog."),
    offline: z
      .boolean()
      .describe(
        'Whether it is a device that has not been Ready for the grace time, and has not been back for long.',
      ),
    missing: z
      .boolean()
      .optional()
      .describe(
        'Whether a rotation or a restore has taken its Node. It is down until it enrols again, or is retired with `force`.',
      ),
    downSince: timestampSchema
      .optional()
      .describe(
        'When it stopped being Ready, while it is not Ready or is offline. A brief return does not count.',
      ),
    labels: z.record(z.string(), z.string()),
    labelsTruncated: z
      .boolean()
      .optional()
      .describe('Whether it has more labels than are kept.'),
    ...freshnessShape,
  });
/** @public */
export type FleetNode = z.infer<typeof fleetNodeSchema>;

/** @internal */
export const fleetNodeQuerySchema = listQuerySchema.extend({
  ready: z.stringbool().optional().describe('Whether the node is Ready.'),
  offline: z
    .stringbool()
    .optional()
    .describe('Whether the node is a device that counts as offline.'),
  lag: z
    .enum(['any', ...nodeRowSchema.shape.lag.unwrap().options, 'none'])
    .optional()
    .describe("How far the kubelet is behind its cluster's servers."),
  type: nodeRowSchema.shape.type.optional(),
  cluster: dnsLabelSchema.optional().describe("The cluster's name."),
  labelSelector: labelSelectorSchema.describe(
    "Selects by the node's labels, as in kubectl: role=till,!spare",
  ),
  clusterSelector: labelSelectorSchema.describe(
    "Selects by the cluster's labels.",
  ),
});
/** @public */
export type FleetNodeQuery = z.infer<typeof fleetNodeQuerySchema>;

/** @internal */
export const fleetNodePageSchema = clusterPageSchema.extend({
  items: z.array(fleetNodeSchema),
  truncatedClusters: z
    .array(z.string())
    .describe('Clusters that have more nodes than are listed.'),
  unknownClusters: z
    .array(z.string())
    .describe('Clusters that have run, but whose nodes have not been seen.'),
});
/** @public */
export type FleetNodePage = z.infer<typeof fleetNodePageSchema>;

export const nodeCountsQuerySchema = z.strictObject({
  clusters: z
    .string()
    .max(6_400)
    .describe('Up to 100 names, joined by commas.'),
});

export const nodeCountsSchema = z.object({
  clusters: z
    .record(
      dnsLabelSchema,
      z.object({
        ready: z.int(),
        total: z.int(),
        truncated: z
          .boolean()
          .optional()
          .describe('Whether it has more nodes than are counted.'),
        ...freshnessShape,
      }),
    )
    .describe(
      'Leaves out those whose nodes the caller may not see, and those whose nodes have never been seen.',
    ),
});
/** @public */
export type NodeCounts = z.infer<typeof nodeCountsSchema>;
