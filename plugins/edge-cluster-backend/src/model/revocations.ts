import { ConflictError } from '@backstage/errors';
import { z } from 'zod';
import { annotationOf, API_GROUP, type EdgeCluster } from './EdgeCluster';

/** Revocations are on the object, and not in the tenant, so that they need no running API and no restore undoes them. */
export const REVOCATIONS_ANNOTATION = `${API_GROUP}/revocations`;

/** A new value makes the controller look at the cluster's access and join tokens at once. */
export const SWEEP_ANNOTATION = `${API_GROUP}/sweep-requested`;

// An API server loads no authorization rule of over 100,000 characters, and the rule is shorter than this list.
const MAX_ANNOTATION_LENGTH = 90_000;
// A node's certificate lasts a year.
const CERTIFICATE_LIFE_MS = 366 * 86_400_000;

const retiredDeviceSchema = z.object({
  name: z.string(),
  /** Distinguishes the retired machine's certificates from those of a later machine with the same name. */
  id: z.string(),
  retiredAt: z.string(),
  /** When a machine with a valid token took the name again, by the cluster's own clock. */
  readmittedAt: z.string().optional(),
});

export type RetiredDevice = z.infer<typeof retiredDeviceSchema>;

const credentialFilterSchema = z.object({
  kind: z.enum(['Kubeconfig', 'JoinToken']).optional(),
  id: z.string().optional(),
  subjects: z.array(z.string()).optional(),
});

/** Selects the credentials that match every field that is given. */
export type CredentialFilter = z.infer<typeof credentialFilterSchema>;

const revocationsSchema = z.object({
  nodes: z.array(retiredDeviceSchema),
  /** Revocations that wait for the cluster's API to come back. */
  credentials: z.array(credentialFilterSchema.extend({ key: z.string() })),
});

export type Revocations = z.infer<typeof revocationsSchema>;

export function revocationsOf(cluster: EdgeCluster): Revocations {
  const { nodes = [], credentials = [] } =
    annotationOf(cluster, REVOCATIONS_ANNOTATION, revocationsSchema) ?? {};
  return { nodes, credentials };
}

/** When the list is full, devices whose certificates have expired make room. */
export function revocationsAnnotation({
  nodes,
  credentials,
}: Revocations): Record<string, string> {
  const recent = nodes.filter(
    ({ retiredAt }) => Date.now() - Date.parse(retiredAt) < CERTIFICATE_LIFE_MS,
  );
  const text = [nodes, recent]
    .map(kept => JSON.stringify({ formatVersion: 1, nodes: kept, credentials }))
    .find(({ length }) => length <= MAX_ANNOTATION_LENGTH);
  if (!text) {
    throw new ConflictError(
      `The cluster cannot hold more revocations: it has ${recent.length} devices retired within a year, and ${credentials.length} revocations that wait for its API.`,
    );
  }
  return { [REVOCATIONS_ANNOTATION]: text };
}

/** Adds a retired device, in place of any earlier one of its name. */
export function withDevice(
  revocations: Revocations,
  device: RetiredDevice,
): Revocations {
  const others = revocations.nodes.filter(({ name }) => name !== device.name);
  return { ...revocations, nodes: [...others, device] };
}

export function matchesFilter(
  { kind, id, subjects }: CredentialFilter,
  credential: { kind: string; id: string; issuedTo: string },
): boolean {
  const holder = credential.issuedTo.toLowerCase();
  return (
    (kind ?? credential.kind) === credential.kind &&
    (id ?? credential.id) === credential.id &&
    (subjects?.some(subject => subject.toLowerCase() === holder) ?? true)
  );
}

/** Whether a tenant's timestamp, which has whole seconds, is after a retirement. A token from before it may be on the retired device's disk. */
export function isAfter({ retiredAt }: RetiredDevice, time: string): boolean {
  return Date.parse(time) + 1_000 > Date.parse(retiredAt);
}
