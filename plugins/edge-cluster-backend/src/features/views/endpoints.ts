import type { ServiceRow } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { z } from 'zod';
import type { KubeClient } from '../../kube/KubeClient';
import { Kinds } from '../../kube/objects';
import { clipped, listOf } from '../../util/untrusted';
import { optionally } from '../../tenant/optionally';
import { ListReader, tableSource } from '../../tenant/readTable';

const SERVICE_LABEL = 'kubernetes.io/service-name';
// Kubernetes's limit for one slice.
const MAX_ENDPOINTS = 1_000;

const endpointSchema = z
  .object({
    addresses: listOf(clipped(), 1),
    targetRef: z.object({ name: clipped().optional() }).nullish(),
    conditions: z.object({ ready: z.boolean().nullish() }).nullish(),
  })
  .transform(({ addresses, targetRef, conditions }) => ({
    // A pod is in one slice for each address family, and counts once.
    id: targetRef?.name ?? addresses[0],
    // Kubernetes asks that an unknown state be read as ready.
    ready: conditions?.ready ?? true,
  }));

const sliceSchema = z.object({
  metadata: z.object({
    name: clipped(),
    namespace: clipped(63),
    labels: z.object({ [SERVICE_LABEL]: clipped(63) }),
  }),
  endpoints: listOf(endpointSchema, MAX_ENDPOINTS),
});

const SLICE_TABLE = tableSource({
  type: Kinds.EndpointSlice,
  selectors: { labelSelector: SERVICE_LABEL },
  include: 'Object',
  objectSchema: sliceSchema,
  toRow: ({ object: { metadata, endpoints } }) => ({
    name: metadata.name,
    namespace: metadata.namespace,
    service: `${metadata.namespace} ${metadata.labels[SERVICE_LABEL]}`,
    endpoints,
  }),
});

/** Adds the counts of endpoints, if they can be read. */
export async function withEndpoints(
  client: KubeClient,
  services: ServiceRow[],
  read: ListReader,
  namespace?: string,
): Promise<ServiceRow[]> {
  const slices = await optionally(client, brief =>
    read(brief, SLICE_TABLE, namespace),
  );
  const readiness = new Map<string, Map<string, boolean>>();
  for (const { service, endpoints } of slices ?? []) {
    const known = readiness.get(service) ?? new Map<string, boolean>();
    endpoints.forEach(({ id, ready }) => known.set(id, known.get(id) || ready));
    readiness.set(service, known);
  }
  return services.map(row => {
    const known = readiness.get(`${row.namespace} ${row.name}`);
    const states = [...(known?.values() ?? [])];
    const ready = states.filter(Boolean).length;
    return slices && row.type !== 'ExternalName'
      ? { ...row, endpoints: { ready, total: states.length } }
      : row;
  });
}
