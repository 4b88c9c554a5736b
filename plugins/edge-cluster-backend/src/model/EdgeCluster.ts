import {
  ClusterSpec,
  ClusterSpecInput,
  clusterSpecSchema,
  clusterStatusSchema,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { z } from 'zod';
import { podNetworkSchema } from '../config/profileSchema';
import type { KubeObject, ResourceType } from '../kube/objects';
import { hashOf } from '../util/json';

export const API_GROUP = 'edgecluster.dev';
export const API_VERSION = 'v1alpha1';

export const EDGE_CLUSTER: ResourceType = {
  apiVersion: `${API_GROUP}/${API_VERSION}`,
  kind: 'EdgeCluster',
  plural: 'edgeclusters',
};

/** Holds an object back until all that its cluster owns is gone. */
export const FINALIZER = `${API_GROUP}/cleanup`;

/** The parts of a spec that are fixed, that change only one way, or whose defaults must not drift. */
export const acceptedSpecSchema = clusterSpecSchema.pick({
  host: true,
  distribution: true,
  version: true,
  storage: true,
  exposure: true,
  network: true,
});
export type AcceptedSpec = Pick<
  ClusterSpec,
  keyof typeof acceptedSpecSchema.shape
>;

/** The status that the API shows, and what the controller must remember besides. */
export const storedStatusSchema = clusterStatusSchema.extend({
  id: z.string().describe('Recorded before anything is made.'),
  acceptedSpec: acceptedSpecSchema
    .optional()
    .describe('From the last spec that was acted on.'),
  config: z
    .object({
      revision: z.string().describe('Of the config that it has been given.'),
      awaits: z
        .array(z.string())
        .optional()
        .describe('The parts that must work again for that to be a success.'),
      halted: z
        .object({ revision: z.string(), by: z.string() })
        .optional()
        .describe(
          'The revision that it is to get, and the UID of a cluster whose failure has halted that.',
        ),
    })
    .optional(),
  expiryNotice: z
    .object({ expiresAt: z.string(), kind: z.string() })
    .optional()
    .describe('What its owners were last told of its expiry.'),
  identityHash: z
    .string()
    .optional()
    .describe('Recognises the identity Secret, which is never made twice.'),
  address: z
    .object({ host: z.string(), port: z.int() })
    .optional()
    .describe("Where the API's Service is reached."),
  deviceAddress: z
    .string()
    .optional()
    .describe(
      'The IPv4 address that devices are sent to. Absent if there is none.',
    ),
  podNetwork: podNetworkSchema
    .optional()
    .describe("The profile's, when the cluster was made."),
  workerAllocatable: z
    .record(z.string(), z.string())
    .optional()
    .describe('What a worker has room for.'),
  waits: z
    .record(
      z.string(),
      z.object({ since: z.string(), patienceMs: z.int(), generation: z.int() }),
    )
    .optional()
    .describe('Since when each part has waited for its present kind of cause.'),
  readyGeneration: z
    .int()
    .optional()
    .describe('The last generation that was Ready.'),
});
export type StoredStatus = z.infer<typeof storedStatusSchema>;

/** A cluster as its host stores it. The spec is unchecked: anyone with write access may have applied it. */
export interface EdgeCluster extends KubeObject {
  metadata: KubeObject['metadata'] & { generation: number };
  spec: ClusterSpecInput;
  status?: StoredStatus;
}

/** Comes from the object's random UID, so it exists from the object's first moment and no copy shares it. */
export function clusterId(cluster: EdgeCluster): string {
  return cluster.status?.id ?? hashOf(cluster.metadata.uid).slice(0, 12);
}

export function clusterNamespace(cluster: EdgeCluster): string {
  return `ec-${clusterId(cluster)}`;
}
