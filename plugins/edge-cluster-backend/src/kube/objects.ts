/** Where a kind of object is served. */
export interface ResourceType {
  apiVersion: string;
  kind: string;
  plural: string;
}

function builtIn(
  apiVersion: string,
  kind: string,
  plural: string = `${kind.toLowerCase()}s`,
): ResourceType {
  return { apiVersion, kind, plural };
}

const RBAC = 'rbac.authorization.k8s.io/v1';

const ADMISSION = 'admissionregistration.k8s.io/v1';

export const Kinds = {
  CertificateSigningRequest: builtIn(
    'certificates.k8s.io/v1',
    'CertificateSigningRequest',
  ),
  ClusterRole: builtIn(RBAC, 'ClusterRole'),
  ClusterRoleBinding: builtIn(RBAC, 'ClusterRoleBinding'),
  ConfigMap: builtIn('v1', 'ConfigMap'),
  CustomResourceDefinition: builtIn(
    'apiextensions.k8s.io/v1',
    'CustomResourceDefinition',
  ),
  DaemonSet: builtIn('apps/v1', 'DaemonSet'),
  Deployment: builtIn('apps/v1', 'Deployment'),
  Endpoints: builtIn('v1', 'Endpoints', 'endpoints'),
  EndpointSlice: builtIn('discovery.k8s.io/v1', 'EndpointSlice'),
  Event: builtIn('v1', 'Event'),
  Job: builtIn('batch/v1', 'Job'),
  Lease: builtIn('coordination.k8s.io/v1', 'Lease'),
  LimitRange: builtIn('v1', 'LimitRange'),
  MutatingAdmissionPolicy: builtIn(
    ADMISSION,
    'MutatingAdmissionPolicy',
    'mutatingadmissionpolicies',
  ),
  MutatingWebhookConfiguration: builtIn(
    ADMISSION,
    'MutatingWebhookConfiguration',
  ),
  Namespace: builtIn('v1', 'Namespace'),
  NetworkPolicy: builtIn(
    'networking.k8s.io/v1',
    'NetworkPolicy',
    'networkpolicies',
  ),
  Node: builtIn('v1', 'Node'),
  PersistentVolume: builtIn('v1', 'PersistentVolume'),
  PersistentVolumeClaim: builtIn('v1', 'PersistentVolumeClaim'),
  Pod: builtIn('v1', 'Pod'),
  PodDisruptionBudget: builtIn('policy/v1', 'PodDisruptionBudget'),
  ResourceQuota: builtIn('v1', 'ResourceQuota'),
  Role: builtIn(RBAC, 'Role'),
  RoleBinding: builtIn(RBAC, 'RoleBinding'),
  Secret: builtIn('v1', 'Secret'),
  Service: builtIn('v1', 'Service'),
  ServiceAccount: builtIn('v1', 'ServiceAccount'),
  ServiceCIDR: builtIn('networking.k8s.io/v1', 'ServiceCIDR'),
  StatefulSet: builtIn('apps/v1', 'StatefulSet'),
  StorageClass: builtIn('storage.k8s.io/v1', 'StorageClass', 'storageclasses'),
  ValidatingAdmissionPolicy: builtIn(
    ADMISSION,
    'ValidatingAdmissionPolicy',
    'validatingadmissionpolicies',
  ),
  ValidatingAdmissionPolicyBinding: builtIn(
    ADMISSION,
    'ValidatingAdmissionPolicyBinding',
  ),
  ValidatingWebhookConfiguration: builtIn(
    ADMISSION,
    'ValidatingWebhookConfiguration',
  ),
} as const;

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
export function toDocument({
  type,
  metadata,
  body,
}: Manifest): Record<string, unknown> {
  return { apiVersion: type.apiVersion, kind: type.kind, metadata, ...body };
}

export function ownerReference(
  { apiVersion, kind }: ResourceType,
  { metadata }: KubeObject,
): NonNullable<ManifestMetadata['ownerReferences']>[number] {
  return { apiVersion, kind, name: metadata.name, uid: metadata.uid };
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
  return (
    object.status?.conditions?.some(
      condition => condition.type === type && condition.status === 'True',
    ) ?? false
  );
}
