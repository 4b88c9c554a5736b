import { z } from 'zod';

/** Over the clusters that the caller may list. */
export const fleetSchema = z.object({
  totalClusters: z.int(),
  phases: z
    .record(z.string(), z.int())
    .describe('How many are in each phase that any is in.'),
  versions: z
    .record(z.string(), z.int())
    .describe('How many run each version that any runs.'),
  withOfflineDevices: z
    .int()
    .describe('How many have a device that is offline.'),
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
