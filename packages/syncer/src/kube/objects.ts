import type * as k8s from '@kubernetes/client-node';

/** One of the client library's types as it is in JSON, where a time is a string. */
export type Json<Model> = Model extends Date
  ? string
  : Model extends object
  ? { [Key in keyof Model]: Json<Model[Key]> }
  : Model;

export type Labels = Record<string, string>;

export interface Metadata extends Json<k8s.V1ObjectMeta> {
  name: string;
}

export interface KubeObject {
  metadata: Metadata;
}

type WithSpec<Model extends { spec?: object }> = Omit<
  Json<Model>,
  'metadata' | 'spec'
> &
  KubeObject & { spec: Json<NonNullable<Model['spec']>> };

export type Pod = WithSpec<k8s.V1Pod>;
export type PodSpec = Pod['spec'];
export type PodStatus = Json<k8s.V1PodStatus>;
export type Service = WithSpec<k8s.V1Service>;
export type Claim = WithSpec<k8s.V1PersistentVolumeClaim>;
export type Volume = WithSpec<k8s.V1PersistentVolume>;
export type Ingress = WithSpec<k8s.V1Ingress>;
export type IngressClass = WithSpec<k8s.V1IngressClass>;
export type Node = WithSpec<k8s.V1Node>;
export type Event = Omit<Json<k8s.CoreV1Event>, 'metadata'> & KubeObject;

export interface PolicyRule {
  from?: k8s.V1NetworkPolicyPeer[];
  to?: k8s.V1NetworkPolicyPeer[];
  ports?: k8s.V1NetworkPolicyPort[];
}

export interface Policy extends KubeObject {
  spec: {
    podSelector?: k8s.V1LabelSelector;
    policyTypes?: string[];
    ingress?: PolicyRule[];
    egress?: PolicyRule[];
  };
}

export interface Route extends KubeObject {
  spec: { hostnames: string[]; parentRefs: object[]; rules: object[] };
  status?: { parents?: Array<{ conditions?: Array<Json<k8s.V1Condition>> }> };
}

export interface Kind {
  apiVersion: string;
  kind: string;
  plural: string;
}

function group<Name extends string>(
  apiVersion: string,
  ...names: Name[]
): Record<Name, Kind> {
  const entries = names.map(kind => {
    const stem = kind.toLowerCase().replace(/y$/, 'ie').replace(/ss$/, 'sse');
    return [kind, { apiVersion, kind, plural: `${stem}s` }];
  });
  return Object.fromEntries(entries);
}

export const Kinds = {
  ...group(
    'v1',
    'ConfigMap',
    'Event',
    'Namespace',
    'Node',
    'PersistentVolume',
    'PersistentVolumeClaim',
    'Pod',
    'Secret',
    'Service',
    'ServiceAccount',
  ),
  ...group(
    'admissionregistration.k8s.io/v1',
    'MutatingWebhookConfiguration',
    'ValidatingWebhookConfiguration',
  ),
  ...group('gateway.networking.k8s.io/v1', 'HTTPRoute'),
  ...group(
    'networking.k8s.io/v1',
    'Ingress',
    'IngressClass',
    'NetworkPolicy',
    'ServiceCIDR',
  ),
  ...group('storage.k8s.io/v1', 'StorageClass'),
};

export function pathOf(
  { apiVersion, plural }: Kind,
  { namespace, name }: Partial<Metadata> = {},
  subresource?: string,
): string {
  return [
    apiVersion === 'v1' ? '/api' : '/apis',
    apiVersion,
    namespace && `namespaces/${encodeURIComponent(namespace)}`,
    plural,
    name && encodeURIComponent(name),
    subresource,
  ]
    .filter(Boolean)
    .join('/');
}

/** The fields of `object` that are among `keys` and have a value. */
export function pick<Source extends object, Key extends keyof Source>(
  object: Source | undefined,
  keys: readonly Key[],
): Pick<Source, Key> {
  const entries = keys.map(key => [key, object?.[key]]);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}
