import {
  backupIdSchema,
  ClusterSpecInput,
  clusterStatusSchema,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { z } from 'zod';
import { podNetworkSchema } from '../config/profileSchema';
import type { KubeObject, ResourceType } from '../kube/objects';
import { hashOf, parseJson } from '../util/json';
import { clusterIdOf } from './backupIds';
import { acceptedSpecSchema } from './fieldPolicies';
import { holdingsSchema } from './holdings';
import {
  backupsRecordSchema,
  Origin,
  originSchema,
  shortIdSchema,
  workSchema,
} from './storedWork';

export const API_GROUP = 'edgecluster.dev';
export const API_VERSION = 'v1alpha1';

export const EDGE_CLUSTER: ResourceType = {
  apiVersion: `${API_GROUP}/${API_VERSION}`,
  kind: 'EdgeCluster',
  plural: 'edgeclusters',
};

/** Holds an object back until all that its cluster owns is gone. */
export const FINALIZER = `${API_GROUP}/cleanup`;

export const ORIGIN_ANNOTATION = `${API_GROUP}/origin`;

/** On a new cluster, until it has taken over from the warm cluster that this names. */
export const WARM_SOURCE_ANNOTATION = `${API_GROUP}/member`;

const warmSourceSchema = z.object({
  name: z.string(),
  id: shortIdSchema,
  for: z.string(),
});
export type WarmSource = z.infer<typeof warmSourceSchema>;

/** The status that the API shows, and what the controller must remember besides. */
export const storedStatusSchema = clusterStatusSchema
  .omit({ endOfSupport: true })
  .extend({
    id: z.string().describe('Recorded before anything is made.'),
    acceptedSpec: acceptedSpecSchema
      .optional()
      .describe('From the last spec that was acted on.'),
    appliedVersion: z
      .string()
      .optional()
      .describe('What its servers were last told to run.'),
    defaultApiPort: z
      .int()
      .optional()
      .describe("The API's port unless the profile names one. 6443 if absent."),
    resolvedNames: z
      .record(z.string(), z.array(z.string()))
      .optional()
      .describe(
        "For each load balancer's name, the addresses that the certificate covers. Nodes are sent to the first.",
      ),
    probed: z
      .object({
        controllers: z.string().optional(),
        dns: z.string().optional(),
      })
      .optional()
      .describe('Recognises the pods with which each was last seen to work.'),
    backups: backupsRecordSchema.optional(),
    createdAt: z
      .string()
      .optional()
      .describe('For a cluster that is older than its object.'),
    dataVolume: z
      .string()
      .optional()
      .describe(
        "How the datastore's volumes are named. A restore makes new ones.",
      ),
    operationKey: z
      .string()
      .optional()
      .describe('Recognises a repeat of the request for the operation.'),
    work: workSchema.optional().describe('How far the running operation is.'),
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
        z.object({
          since: z.string(),
          patienceMs: z.int(),
          generation: z.int(),
        }),
      )
      .optional()
      .describe(
        'Since when each part has waited for its present kind of cause.',
      ),
    workerMemory: z
      .string()
      .optional()
      .describe(
        'What its workers advertised before they had a limit, and so keep.',
      ),
    isGated: z
      .boolean()
      .optional()
      .describe(
        "Its API's Service leads nowhere until revocations have been carried out.",
      ),
    holdings: holdingsSchema.optional().describe('As it went to sleep.'),
    endpointSince: z
      .string()
      .optional()
      .describe('When its endpoint last changed. Earlier devices use another.'),
    hasStalled: z
      .boolean()
      .optional()
      .describe(
        'The cluster has stalled, and has not been Ready or asleep since.',
      ),
    writeCount: z
      .int()
      .optional()
      .describe(
        'Goes up with each write of the status, so that a stale one fails.',
      ),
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

/** An annotation's JSON value. Undefined if the annotation is absent or malformed. */
export function annotationOf<T>(
  { metadata }: EdgeCluster,
  name: string,
  schema: z.ZodType<T>,
): T | undefined {
  const text = metadata.annotations?.[name];
  return text === undefined
    ? undefined
    : schema.safeParse(parseJson(text)).data;
}

export function originOf(cluster: EdgeCluster): Origin | undefined {
  return annotationOf(cluster, ORIGIN_ANNOTATION, originSchema);
}

/** The warm cluster that a new cluster has claimed. A copy of the object under another name has no claim to it. */
export function warmSourceOf(cluster: EdgeCluster): WarmSource | undefined {
  const ref = annotationOf(cluster, WARM_SOURCE_ANNOTATION, warmSourceSchema);
  return ref?.for === cluster.metadata.name ? ref : undefined;
}

function recoveredId({
  spec: { fromBackup },
}: EdgeCluster): string | undefined {
  const id =
    fromBackup?.keepIdentity && backupIdSchema.safeParse(fromBackup.id).data;
  return id ? clusterIdOf(id) : undefined;
}

/**
 * The id comes from the object's random UID, so it exists from the object's first moment and no copy shares it.
 * A cluster that is moved or recovered keeps the id that it had, and a cluster from a pool gets the warm cluster's id.
 */
export function clusterId(cluster: EdgeCluster): string {
  return (
    cluster.status?.id ??
    originOf(cluster)?.clusterId ??
    recoveredId(cluster) ??
    warmSourceOf(cluster)?.id ??
    hashOf(cluster.metadata.uid).slice(0, 12)
  );
}

export function createdAtOf({ metadata, status }: EdgeCluster): string {
  return status?.createdAt ?? metadata.creationTimestamp;
}

/** Whether the cluster has ever been Ready. A cluster that has moved here was Ready on its former host. */
export function hasBeenReady({ status }: EdgeCluster): boolean {
  return Boolean(status?.firstReadyAt ?? status?.createdAt);
}

export function namespaceOfId(id: string): string {
  return `ec-${id}`;
}

export function clusterNamespace(cluster: EdgeCluster): string {
  return namespaceOfId(clusterId(cluster));
}

/** The ETag of the object's spec. A generation alone would repeat after a move or a recovery. */
export function etagOf({ metadata }: EdgeCluster): string {
  return `"${hashOf(metadata.uid).slice(0, 8)}-${metadata.generation}"`;
}

/** Whether the cluster is asleep or on its way there. Read this for the state, and `spec.sleeping` only for the owner's wish. */
export function isAsleep({ spec }: { spec: { sleeping?: boolean } }): boolean {
  return Boolean(spec.sleeping);
}
