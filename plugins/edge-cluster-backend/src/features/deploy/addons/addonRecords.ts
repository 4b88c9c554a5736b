import { releaseNameSchema } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { z } from 'zod';
import type { KubeClient } from '../../../kube/KubeClient';
import { Kinds, manifest, ObjectName } from '../../../kube/objects';
import { parseTenantJson } from '../../../kube/TenantBudget';
import { ADDON_LABEL } from '../../../model/names';
import { listOf } from '../../../util/untrusted';

const NAMESPACE = 'kube-system';
const MAX_RECORDS = 100;

// A tenant can edit a record. Its names reach the cluster's status and its types reach a URL's path, so both are checked.
const addonName = z.string().max(63);
const configMapSchema = z.object({
  metadata: z.object({ name: z.string() }),
  data: z.object({ record: z.string() }),
});

const recordSchema = z.object({
  version: z.literal(1),
  name: addonName,
  dependsOn: listOf(addonName, MAX_RECORDS),
  /** Hashes of what was last installed in full. */
  installed: z
    .object({ definition: z.string(), ownValues: z.string() })
    .optional(),
  /** Whether an install has begun since, so that the cluster may hold part of something else. */
  changing: z.boolean().optional(),
  release: releaseNameSchema.optional(),
  objects: listOf(
    z.object({
      type: z.object({
        apiVersion: z.string().regex(/^([a-z0-9][a-z0-9.-]*\/)?[a-z0-9]+$/),
        kind: z.string().max(253),
        plural: z.string().regex(/^[a-z0-9][a-z0-9.-]*$/),
      }),
      name: z.string().min(1),
      namespace: z.string().optional(),
    }),
  ),
});

/**
 * The objects that an add-on has put into a cluster, recorded before they are applied. The record is kept in the tenant,
 * so that it is lost or restored together with those objects.
 */
export type AddonRecord = z.infer<typeof recordSchema>;

function recordName(addon: string): ObjectName {
  return { name: `edge-cluster-addon-${addon}`, namespace: NAMESPACE };
}

/** The record in a ConfigMap. One that the backend cannot have written is ignored. */
function recordIn(item: unknown): AddonRecord[] {
  const configMap = configMapSchema.safeParse(item).data;
  const record =
    configMap &&
    recordSchema.safeParse(parseTenantJson(configMap.data.record)).data;
  return record && recordName(record.name).name === configMap.metadata.name
    ? [record]
    : [];
}

export async function readRecords(
  client: KubeClient,
): Promise<Map<string, AddonRecord>> {
  const records = await client.listAs(
    Kinds.ConfigMap,
    { namespace: NAMESPACE, labelSelector: ADDON_LABEL },
    recordIn,
  );
  return new Map(
    records.slice(0, MAX_RECORDS).map(record => [record.name, record]),
  );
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
