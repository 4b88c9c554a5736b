import type { ServiceRow } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { z } from 'zod';
import type { KubeClient } from '../../kube/KubeClient';
import { Kinds } from '../../kube/objects';
import { clipped, listOf } from '../../util/untrusted';
import { optionally } from '../../tenant/optionally';
import { ListReader, tableSource } from '../../tenant/readTable';

const SERVICE_LABEL = 'kubernetes.io/service-name';
// The most that Kubernetes allows a slice.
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
  name: 'endpoints',
  type: Kinds.EndpointSlice,
  selectors: { labelSelector: SERVICE_LABEL },
  include: 'Object',
  objectSchema: sliceSchema,
  toRow: ({ object: { metadata, endpoints } }) => ({
    name: metadata.name,
    namespace: metadata.namespace,
    service: metadata.labels[SERVICE_LABEL],
    endpoints,
  }),
});

/** For each Service, whether each of its endpoints is ready. */
async function readEndpoints(
  client: KubeClient,
  read: ListReader,
  namespace?: string,
): Promise<Map<string, Map<string, boolean>>> {
  const slices = await read(client, SLICE_TABLE, namespace);
  const services = new Map<string, Map<string, boolean>>();
  for (const { endpoints, ...slice } of slices) {
    const key = `${slice.namespace} ${slice.service}`;
    const known = services.get(key) ?? new Map<string, boolean>();
    endpoints.forEach(({ id, ready }) => known.set(id, known.get(id) || ready));
    services.set(key, known);
  }
  return services;
}

/** Adds the counts of endpoints, if they can be read. */
export async function withEndpoints(
  client: KubeClient,
  services: ServiceRow[],
  read: ListReader,
  namespace?: string,
): Promise<ServiceRow[]> {
  const endpoints = await optionally(client, brief =>
    readEndpoints(brief, read, namespace),
  );
  return services.map(service => {
    if (!endpoints || service.type === 'ExternalName') {
      return service;
    }
    const states = [
      ...(endpoints.get(`${service.namespace} ${service.name}`)?.values() ??
        []),
    ];
    return {
      ...service,
      endpoints: { ready: states.filter(Boolean).length, total: states.length },
    };
  });
}
