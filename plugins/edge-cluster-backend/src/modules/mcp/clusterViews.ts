import {
  clusterSchema,
  clusterStatusSchema,
  dnsLabelSchema,
  type Cluster,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { z } from 'zod';

export const nameField = {
  name: dnsLabelSchema.describe("The cluster's name."),
};

export const clusterViewSchema = clusterSchema.extend({
  addons: z
    .array(z.object({ name: z.string() }))
    .optional()
    .describe('Its add-ons. Their values are never shown.'),
});
type ClusterView = z.infer<typeof clusterViewSchema>;

/** Drops add-on values, because they may hold passwords and a result goes to a model and into its transcripts. */
export function toClusterView(cluster: Cluster): ClusterView {
  return { ...cluster, addons: cluster.addons?.map(({ name }) => ({ name })) };
}

const summaryFields = clusterSchema.pick({
  name: true,
  owner: true,
  description: true,
  system: true,
  labels: true,
  host: true,
  distribution: true,
  version: true,
  expiresAt: true,
});

/** Lists show only these fields, because whole clusters would fill a model's context. */
export const clusterSummarySchema = summaryFields.extend({
  status: clusterStatusSchema.pick({
    phase: true,
    message: true,
    devices: true,
  }),
});
type ClusterSummary = z.infer<typeof clusterSummarySchema>;

export function toClusterSummary(cluster: Cluster): ClusterSummary {
  const { phase, message, devices } = cluster.status;
  const fields = Object.fromEntries(
    summaryFields.keyof().options.map(key => [key, cluster[key]]),
  ) as z.infer<typeof summaryFields>;
  return { ...fields, status: { phase, message, devices } };
}
