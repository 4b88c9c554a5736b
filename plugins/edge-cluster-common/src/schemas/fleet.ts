import { z } from 'zod';
import { dnsLabelSchema } from './fields';

/** Over the clusters that the caller may list. */
export const fleetSchema = z.object({
  totalClusters: z.int(),
  phases: z
    .record(z.string(), z.int())
    .describe('How many are in each phase that any is in.'),
  mayCheckHosts: z
    .boolean()
    .describe("Whether the caller may read hosts' checks."),
  mayOffboard: z
    .boolean()
    .describe(
      "Whether the caller may list and revoke others' credentials in all clusters.",
    ),
  hosts: z.array(
    z.object({
      name: z.string(),
      available: z.boolean().describe('Whether it can be listed now.'),
      message: z.string().describe('Why not. Empty if it can.'),
      clusters: z.int(),
    }),
  ),
});
/** @public */
export type Fleet = z.infer<typeof fleetSchema>;

export const nodeCountsQuerySchema = z.strictObject({
  clusters: z
    .string()
    .max(6_400)
    .describe('Up to 100 names, joined by commas.'),
});

export const nodeCountsSchema = z.object({
  clusters: z
    .record(dnsLabelSchema, z.object({ ready: z.int(), total: z.int() }))
    .describe(
      'Leaves out those whose nodes the caller may not see, and those that do not answer.',
    ),
});
/** @public */
export type NodeCounts = z.infer<typeof nodeCountsSchema>;
