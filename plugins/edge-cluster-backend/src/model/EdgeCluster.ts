import {
  backupIdSchema,
  ClusterSpecInput,
  clusterStatusSchema,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { z } from 'zod';
import { podNetworkSchema } from '../config/profileSchema';
import type { KubeObject, ResourceType } from '../kube/objects';
import { hashOf, parseJson } from '../util/json';
import { optionalFlag, optionalText } from '../util/optionalFields';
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

/** Keeps a deleted EdgeCluster until everything that its cluster owns is gone. */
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
    id: z.string().describe('Recorded before any object is created.'),
    acceptedSpec: acceptedSpecSchema
      .optional()
      .describe('Fields of the last spec that the controller accepted.'),
    appliedVersion: optionalText('The version last applied to the servers.'),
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
        tunnel: z.string().optional(),
      })
      .optional()
      .describe('For each probe, identifies the pods that last passed it.'),
    backups: backupsRecordSchema.optional(),
    createdAt: optionalText(
      'The original creation time, if the cluster is older than this object.',
    ),
    dataVolume: optionalText(
      "How the datastore's volumes are named. A restore makes new ones.",
    ),
    operationKey: optionalText("Detects a repeat of the operation's request."),
    work: workSchema.optional().describe("The running operation's progress."),
    config: z
      .object({
        revision: z.string().describe("The applied config's revision."),
        awaits: z
          .array(z.string())
          .optional()
          .describe(
            'The conditions that must be True again for the rollout to succeed.',
          ),
        halted: z
          .object({ revision: z.string(), by: z.string() })
          .optional()
          .describe(
            'A halted rollout: its revision, and the UID of the cluster that it failed on.',
          ),
      })
      .optional(),
    expiryNotice: z
      .object({ expiresAt: z.string(), kind: z.string() })
      .optional()
      .describe('The last expiry notification sent to the owners.'),
    identityHash: optionalText('Detects a replaced identity Secret.'),
    address: z
      .object({ host: z.string(), port: z.int() })
      .optional()
      .describe("Where the API's Service is reached."),
    deviceAddress: optionalText(
      'The IPv4 address that devices are sent to. Absent if there is none.',
    ),
    podNetwork: podNetworkSchema
      .optional()
      .describe("The profile's pod network when the cluster was created."),
    workerAllocatable: z
      .record(z.string(), z.string())
      .optional()
      .describe("A worker's allocatable resources."),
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
      .describe('For each condition, when its present wait began.'),
    workerMemory: optionalText(
      'The memory that the workers advertised before they had a limit. They keep it.',
    ),
    isGated: optionalFlag(
      "The API's Service selects no pod until pending revocations are done.",
    ),
    holdings: holdingsSchema
      .optional()
      .describe('Recorded when the cluster goes to sleep.'),
    endpointSince: optionalText(
      'When the endpoint last changed. Devices that joined earlier use an old endpoint.',
    ),
    hasStalled: optionalFlag(
      'The cluster has stalled, and has not been Ready or asleep since.',
    ),
    writeCount: z
      .int()
      .optional()
      .describe(
        'Counts the writes of the status, so that a stale write fails.',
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

/** The second namespace of a cluster with shared nodes. It holds the cluster's pods, and none of its keys. */
export function podNamespaceOf(namespace: string): string {
  return `${namespace}-pods`;
}

/** The ETag of the object's spec. A generation alone would repeat after a move or a recovery. */
export function etagOf({ metadata }: EdgeCluster): string {
  return `"${hashOf(metadata.uid).slice(0, 8)}-${metadata.generation}"`;
}

/** Whether the cluster is asleep or on its way there. Read this for the state, and `spec.sleeping` only for the owner's wish. */
export function isAsleep({ spec }: { spec: { sleeping?: boolean } }): boolean {
  return Boolean(spec.sleeping);
}

/** Whether the cluster was built with shared nodes, whatever an edit that the controller refuses says. */
export function hasSharedNodes({ spec, status }: EdgeCluster): boolean {
  return Boolean((status?.acceptedSpec ?? spec).workers?.shared);
}
