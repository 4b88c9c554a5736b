import {
  OPEN_EGRESS_POLICY,
  SYNCED_LABELS,
  type SyncerConfig,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { V1LabelSelector } from '@kubernetes/client-node';
import type { Api } from './kube/Api.ts';
import { Informer } from './kube/Informer.ts';
import {
  type Claim,
  type Ingress,
  type IngressClass,
  Kinds,
  type KubeObject,
  type Node,
  type Pod,
  type Policy,
  type Route,
  type Service,
  type Volume,
} from './kube/objects.ts';
import { selects } from './kube/selects.ts';
import { hostName } from './names.ts';

/** The kinds of which the host has a twin for each object in use. Both have the same key. */
interface Twinned {
  pods: Informer<Pod>;
  services: Informer<Service>;
  claims: Informer<Claim>;
  policies: Informer<Policy>;
  configMaps: Informer<KubeObject>;
  secrets: Informer<KubeObject>;
}

/** All that the syncer knows of its cluster (the tenant) and of its namespace on the host. */
export interface Context {
  config: SyncerConfig;
  tenantApi: Api;
  hostApi: Api;
  tenant: Twinned & {
    ingresses: Informer<Ingress>;
    ingressClasses: Informer<IngressClass>;
    namespaces: Informer<KubeObject>;
    nodes: Informer<Node>;
    volumes: Informer<Volume>;
  };
  host: Twinned & { routes: Informer<Route>; openEgress: Informer<Policy> };
}

function twinned(
  api: Api,
  options: ConstructorParameters<typeof Informer>[2],
): Twinned {
  const small = { ...options, onlyMetadata: true };
  return {
    pods: new Informer(api, Kinds.Pod, options),
    services: new Informer(api, Kinds.Service, options),
    claims: new Informer(api, Kinds.PersistentVolumeClaim, options),
    policies: new Informer(api, Kinds.NetworkPolicy, options),
    configMaps: new Informer(api, Kinds.ConfigMap, small),
    secrets: new Informer(api, Kinds.Secret, small),
  };
}

export function createContext(
  config: SyncerConfig,
  tenantApi: Api,
  hostApi: Api,
): Context {
  const { namespace } = config;
  const byTwin = { keyOf: hostName };
  const synced = { namespace, query: { labelSelector: SYNCED_LABELS.synced } };
  return {
    config,
    tenantApi,
    hostApi,
    tenant: {
      ...twinned(tenantApi, byTwin),
      ingresses: new Informer(tenantApi, Kinds.Ingress, byTwin),
      ingressClasses: new Informer(tenantApi, Kinds.IngressClass),
      namespaces: new Informer(tenantApi, Kinds.Namespace),
      nodes: new Informer(tenantApi, Kinds.Node),
      volumes: new Informer(tenantApi, Kinds.PersistentVolume),
    },
    host: {
      ...twinned(hostApi, synced),
      routes: new Informer(hostApi, Kinds.HTTPRoute, synced),
      openEgress: new Informer(hostApi, Kinds.NetworkPolicy, {
        namespace,
        query: { fieldSelector: `metadata.name=${OPEN_EGRESS_POLICY}` },
      }),
    },
  };
}

export function namespacesMatching(
  { tenant }: Context,
  selector: V1LabelSelector,
): string[] {
  return tenant.namespaces
    .list()
    .filter(namespace => selects(selector, namespace))
    .map(({ metadata }) => metadata.name)
    .sort();
}
