import {
  clusterSpecInputSchema,
  exposureTypeSchema,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { z } from 'zod';

/** The fields of a cluster that shape its control plane, each with a cluster's default. */
export const poolSchema = z.strictObject({
  size: z.int().min(0).max(100),
  ...clusterSpecInputSchema.pick({
    host: true,
    distribution: true,
    version: true,
    profile: true,
    servers: true,
    storage: true,
    network: true,
  }).shape,
  // Worker pods start after the claim, so a pool has no count.
  workers: z.strictObject({ shared: z.boolean() }).optional(),
  // A pool has no hostname, because a hostname belongs to one cluster.
  exposure: z.strictObject({ type: exposureTypeSchema }).optional(),
});

export type PoolConfig = z.output<typeof poolSchema>;
