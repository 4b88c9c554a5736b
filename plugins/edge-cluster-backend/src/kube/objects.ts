/** Where a kind of object is served. */
export interface ResourceType {
  apiVersion: string;
  kind: string;
  plural: string;
}

function pluralOf(kind: string): string {
  const name = kind
    .toLowerCase()
    .replace(/(?<!a)y$/, 'ie')
    .replace(/ss$/, 'sse');
  return name.endsWith('s') ? name : `${name}s`;
}

function group<Kind extends string>(
  apiVersion: string,
  ...kinds: Kind[]
): Record<Kind, ResourceType> {
  const types = kinds.map(kind => ({
    [kind]: { apiVersion, kind, plural: pluralOf(kind) },
  }));
  return Object.assign({}, ...types);
}

export const Kinds = {
  ...group(
    'v1',
    'ConfigMap',
    'Endpoints',
    'Event',
    'LimitRange',
    'Namespace',
    'Node',
    'PersistentVolume',
    'PersistentVolumeClaim',
    'Pod',
    'ResourceQuota',
    'Secret',
    'Service',
    'ServiceAccount',
  ),
  ...group(
    'admissionregistration.k8s.io/v1',
    'MutatingAdmissionPolicy',
    'MutatingWebhookConfiguration',
    'ValidatingAdmissionPolicy',
    'ValidatingAdmissionPolicyBinding',
    'ValidatingWebhookConfiguration',
  ),
  ...group('apiextensions.k8s.io/v1', 'CustomResourceDefinition'),
  ...group('apps/v1', 'DaemonSet', 'Deployment', 'ReplicaSet', 'StatefulSet'),
  ...group('batch/v1', 'Job'),
  ...group('certificates.k8s.io/v1', 'CertificateSigningRequest'),
  ...group('coordination.k8s.io/v1', 'Lease'),
  ...group('discovery.k8s.io/v1', 'EndpointSlice'),
  ...group('gateway.networking.k8s.io/v1', 'Gateway', 'HTTPRoute'),
  ...group('networking.k8s.io/v1', 'NetworkPolicy', 'ServiceCIDR'),
  ...group('policy/v1', 'PodDisruptionBudget'),
  ...group(
    'rbac.authorization.k8s.io/v1',
    'ClusterRole',
    'ClusterRoleBinding',
    'Role',
    'RoleBinding',
  ),
  ...group('storage.k8s.io/v1', 'StorageClass'),
};

export interface ObjectName {
  name: string;
  namespace?: string;
}

export interface ManifestMetadata extends ObjectName {
  labels?: Record<string, string>;
  annotations?: Record<string, string>;
  finalizers?: string[];
  ownerReferences?: Array<{
    apiVersion: string;
    kind: string;
    name: string;
    uid: string;
  }>;
  resourceVersion?: string;
}

/** An object to write, with where it goes. */
export interface Manifest {
  type: ResourceType;
  metadata: ManifestMetadata;
  /** Every field but `apiVersion`, `kind` and `metadata`. */
  body: Record<string, unknown>;
}

/** An object's type and name. */
export type ObjectRef = Pick<Manifest, 'type' | 'metadata'>;

export interface ManagedFields {
  manager: string;
  operation: string;
  subresource?: string;
  fieldsV1?: Record<string, unknown>;
}

/** An object as an API server returns it. */
export interface KubeObject {
  metadata: ManifestMetadata & {
    uid: string;
    resourceVersion: string;
    creationTimestamp: string;
    deletionTimestamp?: string;
    generation?: number;
    managedFields?: ManagedFields[];
  };
}

/** A stored object of one of the client library's types. We read raw JSON, so its dates are strings. */
export type Stored<Model> = Omit<Model, 'metadata'> & KubeObject;

export function manifest(
  type: ResourceType,
  metadata: ManifestMetadata,
  body: Manifest['body'] = {},
): Manifest {
  return { type, metadata, body };
}

/** The manifest as an API server reads it. */
export function toDocument(object: Manifest): Record<string, unknown> {
  const { type, metadata, body } = object;
  return { apiVersion: type.apiVersion, kind: type.kind, metadata, ...body };
}

export function ownerReference(
  { apiVersion, kind }: ResourceType,
  { metadata }: KubeObject,
): NonNullable<ManifestMetadata['ownerReferences']>[number] {
  return { apiVersion, kind, name: metadata.name, uid: metadata.uid };
}

/** Names a kind in all its versions, as kubectl does: `Deployment.apps`, or `Pod`. */
export function groupKind({
  apiVersion,
  kind,
}: Pick<ResourceType, 'apiVersion' | 'kind'>): string {
  return [kind, ...apiVersion.split('/').slice(0, -1)].join('.');
}

/** The same for one object in any version of its API group. */
export function objectKey({ type, metadata }: ObjectRef): string {
  return [groupKind(type), metadata.namespace, metadata.name].join('/');
}

export function versionPath(apiVersion: string): string {
  return `${apiVersion.includes('/') ? '/apis' : '/api'}/${apiVersion}`;
}

export function resourcePath(
  type: ResourceType,
  { name, namespace }: Partial<ObjectName> = {},
): string {
  return [
    versionPath(type.apiVersion),
    ...(namespace ? ['namespaces', encodeURIComponent(namespace)] : []),
    type.plural,
    ...(name ? [encodeURIComponent(name)] : []),
  ].join('/');
}

/** Whether an object's status has this condition, and it is `True`. */
export function hasCondition(
  object: { status?: { conditions?: Array<{ type: string; status: string }> } },
  type: string,
): boolean {
  const conditions = object.status?.conditions ?? [];
  return conditions.some(each => each.type === type && each.status === 'True');
}
