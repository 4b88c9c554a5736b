import type { V1Secret } from '@kubernetes/client-node';
import { z } from 'zod';
import {
  clusterSpecInputSchema,
  type ClusterSpecInput,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { isOwnNamespace } from '../../engine/clusterNamespace';
import { Kinds } from '../../kube/objects';
import { secretFiles, secretManifest } from '../../kube/secrets';
import {
  clusterNamespace,
  createdAtOf,
  hasBeenReady,
  type EdgeCluster,
  type StoredStatus,
} from '../../model/EdgeCluster';
import { MANAGED_LABELS, RECORD_SECRET } from '../../model/names';
import { SWEEP_ANNOTATION } from '../../model/revocations';
import { isRecord, parseJson } from '../../util/json';
import type { HostObjects } from '../../engine/HostObjects';

const FILE = 'record.json';

// The fields of the status that no step can find out again. Fields that change often are left out, since each change is a write.
const LASTING_STATUS = [
  'id',
  'acceptedSpec',
  'appliedVersion',
  'startedVersion',
  'version',
  'defaultApiPort',
  'identityHash',
  'keysRotatedAt',
  'address',
  'endpoint',
  'endpointSince',
  'podNetwork',
  'dataVolume',
  'workerMemory',
  'apiFirstUpAt',
  'isGated',
  'holdings',
  'work',
  'operationKey',
  'lastBackup',
] as const;

// The spec and the status are those of the EdgeCluster's version, and its controller checks them.
const specSchema = z.custom<ClusterSpecInput>(isRecord);
const recordSchema = z.object({
  formatVersion: z.literal(1),
  name: z.string(),
  systemNamespace: z.string(),
  annotations: z.record(z.string(), z.string()),
  spec: specSchema,
  /** The last valid spec, if `spec` is invalid. */
  validSpec: specSchema.optional(),
  status: z.custom<Partial<StoredStatus>>(isRecord),
});

/** A copy of a cluster's object in its own namespace, which outlasts the CRD and the system namespace. */
export type ClusterRecord = z.infer<typeof recordSchema>;

export function parseRecord(text: string): ClusterRecord | undefined {
  return recordSchema.safeParse(parseJson(text)).data;
}

export async function readRecord(
  namespace: string,
  objects: HostObjects,
): Promise<ClusterRecord | undefined> {
  const secret = await objects.get<V1Secret>(Kinds.Secret, {
    name: RECORD_SECRET,
    namespace,
  });
  return parseRecord(secretFiles(secret)[FILE] ?? '');
}

export async function lastValidSpec(
  cluster: EdgeCluster,
  objects: HostObjects,
): Promise<ClusterSpecInput | undefined> {
  const record = await readRecord(clusterNamespace(cluster), objects);
  return record?.validSpec ?? record?.spec;
}

function lastingStatus(
  cluster: EdgeCluster,
  status: StoredStatus,
): Partial<StoredStatus> {
  const { datastore, workers, operation } = status;
  return {
    ...Object.fromEntries(LASTING_STATUS.map(field => [field, status[field]])),
    createdAt: hasBeenReady(cluster) ? createdAtOf(cluster) : undefined,
    // With members on record, an empty volume cannot found a new datastore.
    datastore: datastore && {
      members: datastore.members,
      ready: 0,
      quotaBytes: datastore.quotaBytes,
    },
    workers: workers && { desired: workers.desired, ready: 0 },
    operation:
      operation?.phase === 'Running'
        ? { ...operation, message: '' }
        : operation,
  };
}

/** Writes nothing if the record is current, or if the cluster has no namespace of its own. */
export async function saveRecord(
  cluster: EdgeCluster,
  objects: HostObjects,
): Promise<void> {
  const { metadata, spec, status } = cluster;
  const namespace = clusterNamespace(cluster);
  const home = await objects.get(Kinds.Namespace, { name: namespace });
  if (!status?.identityHash || !isOwnNamespace(home, cluster)) {
    return;
  }
  const { [SWEEP_ANNOTATION]: _, ...annotations } = metadata.annotations ?? {};
  const record: ClusterRecord = {
    formatVersion: 1,
    name: metadata.name,
    systemNamespace: String(metadata.namespace),
    annotations,
    spec,
    validSpec: clusterSpecInputSchema.safeParse(spec).success
      ? undefined
      : await lastValidSpec(cluster, objects),
    status: lastingStatus(cluster, status),
  };
  await objects.ensure(
    secretManifest(
      { name: RECORD_SECRET, namespace, labels: MANAGED_LABELS },
      { [FILE]: JSON.stringify(record) },
    ),
  );
}
