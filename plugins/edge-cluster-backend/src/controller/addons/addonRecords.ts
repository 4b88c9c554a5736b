import { releaseNameSchema } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { V1ConfigMap } from '@kubernetes/client-node';
import { z } from 'zod';
import type { KubeClient } from '../../kube/KubeClient';
import { Kinds, manifest, ObjectName, Stored } from '../../kube/objects';
import { ADDON_LABEL } from '../../model/names';
import { parseJson } from '../../util/json';

const NAMESPACE = 'kube-system';

const recordSchema = z.object({
  version: z.literal(1),
  name: z.string(),
  dependsOn: z.array(z.string()),
  /** Hashes of what was last installed in full. */
  installed: z
    .object({ definition: z.string(), ownValues: z.string() })
    .optional(),
  /** Whether an install has begun since, so that the cluster may hold part of something else. */
  changing: z.boolean().optional(),
  release: releaseNameSchema.optional(),
  objects: z.array(
    z.object({
      type: z.object({
        apiVersion: z.string(),
        kind: z.string(),
        plural: z.string(),
      }),
      name: z.string(),
      namespace: z.string().optional(),
    }),
  ),
});

/**
 * What an add-on has put into a cluster, written before it does. It is kept in the tenant,
 * so that it is lost or restored together with those objects.
 */
export type AddonRecord = z.infer<typeof recordSchema>;

function recordName(addon: string): ObjectName {
  return { name: `edge-cluster-addon-${addon}`, namespace: NAMESPACE };
}

export async function readRecords(
  client: KubeClient,
): Promise<Map<string, AddonRecord>> {
  const configMaps = await client.list<Stored<V1ConfigMap>>(Kinds.ConfigMap, {
    namespace: NAMESPACE,
    labelSelector: ADDON_LABEL,
  });
  const records = configMaps.flatMap(
    ({ data }) =>
      recordSchema.safeParse(parseJson(data?.record ?? '')).data ?? [],
  );
  return new Map(records.slice(0, 200).map(record => [record.name, record]));
}

export async function writeRecord(
  client: KubeClient,
  record: AddonRecord,
): Promise<void> {
  const metadata = {
    ...recordName(record.name),
    labels: { [ADDON_LABEL]: record.name },
  };
  await client.apply(
    manifest(Kinds.ConfigMap, metadata, {
      data: { record: JSON.stringify(record) },
    }),
  );
}

export function deleteRecord(client: KubeClient, addon: string): Promise<void> {
  return client.delete(Kinds.ConfigMap, recordName(addon));
}
