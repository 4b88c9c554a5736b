import { isIP } from 'node:net';
import { parseQuantity } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type {
  V1Node,
  V1Pod,
  V1PodSpec,
  V1Service,
  V1Taint,
} from '@kubernetes/client-node';
import type { HostConfig } from '../config/hostSchema';
import { ignoreStatus } from '../kube/KubeApiError';
import type { KubeClient } from '../kube/KubeClient';
import {
  hasCondition,
  Kinds,
  type KubeObject,
  type ObjectName,
  type ResourceType,
  type Stored,
} from '../kube/objects';
import {
  lacksRoom,
  requested,
  whyUnscheduled,
  type Placement,
} from '../kube/scheduling';
import { isDefaultClass } from '../kube/storageClasses';

export interface Amounts {
  cpu: number;
  memory: number;
}

export interface HostNode {
  name: string;
  labels: Record<string, string>;
  taints: V1Taint[];
  isSchedulable: boolean;
  /** The scheme of the node's provider ID, such as aws or k3s. */
  provider?: string;
  addresses: string[];
  allocatable: Amounts & { pods: number };
}

export interface HostPod extends ObjectName {
  nodeName?: string;
  placement: Placement;
  requests: Amounts;
  /** The pod is unschedulable, because every suitable node is full. */
  awaitsRoom?: boolean;
  priority?: number;
  /** The value of the pod's k8s-app label. */
  app?: string;
  isReady?: boolean;
  /** Empty for a pod with hostNetwork. */
  addresses?: string[];
  /** For a pod of a known network plugin: whether the plugin enforces network policies. */
  enforcesPolicies?: boolean;
}

export interface HostService extends ObjectName {
  createdAt: string;
  ports: number[];
  clusterIps?: string[];
  /** For a LoadBalancer. */
  balancer?: { className?: string; addresses: string[] };
}

/** A host at one moment. A list that the backend may not read is undefined. */
export interface HostFacts {
  version: string;
  nodes?: HostNode[];
  /** The pods that have not finished, scheduled or not. */
  pods?: HostPod[];
  /** Load balancers and DNS servers. */
  services?: HostService[];
  storageClasses?: Array<{ name: string; isDefault: boolean }>;
}

const DNS_PORT = 53;

/** The DNS Services in the namespaces that the network policies open to clusters. */
export function dnsServices(
  { services = [] }: HostFacts,
  { networkPolicies: { dns } }: HostConfig,
): HostService[] {
  return services.filter(
    ({ namespace, ports }) =>
      ports.includes(DNS_PORT) &&
      dns.some(peer => peer.namespace === namespace),
  );
}

function toNode(node: Stored<V1Node>): HostNode {
  const { metadata, spec, status } = node;
  const [cpu, memory, pods] = ['cpu', 'memory', 'pods'].map(
    resource => parseQuantity(status?.allocatable?.[resource] ?? '') ?? 0,
  );
  return {
    name: metadata.name,
    labels: metadata.labels ?? {},
    taints: spec?.taints ?? [],
    isSchedulable: hasCondition(node, 'Ready') && !spec?.unschedulable,
    provider: spec?.providerID?.split(':')[0],
    addresses: status?.addresses?.map(({ address }) => address) ?? [],
    allocatable: { cpu, memory, pods },
  };
}

export function amountsOf(spec: V1PodSpec): Amounts {
  const { cpu = 0, memory = 0 } = Object.fromEntries(requested(spec));
  return { cpu, memory };
}

export function podAddresses({
  spec,
  status,
}: Pick<V1Pod, 'spec' | 'status'>): string[] {
  return spec?.hostNetwork ? [] : status?.podIPs?.map(({ ip }) => ip) ?? [];
}

const ENFORCERS = /calico|cilium|antrea|kube-router|kube-network-policies/;
const WITHOUT_POLICIES = /^(kube-flannel|aws-node)$/;

function enforcesPolicies({
  hostNetwork,
  containers,
}: V1PodSpec): boolean | undefined {
  if (!hostNetwork) {
    return undefined;
  }
  const enforces = containers.some(
    ({ name, args }) =>
      ENFORCERS.test(name) || args?.includes('--enable-network-policy=true'),
  );
  return enforces || containers.some(({ name }) => WITHOUT_POLICIES.test(name))
    ? enforces
    : undefined;
}

function toPod(pod: Stored<V1Pod>): HostPod | undefined {
  const { metadata, spec } = pod;
  if (!spec || metadata.deletionTimestamp) {
    return undefined;
  }
  const { nodeName, nodeSelector, affinity, tolerations } = spec;
  return {
    name: metadata.name,
    namespace: metadata.namespace,
    nodeName,
    placement: nodeName ? {} : { nodeSelector, affinity, tolerations },
    requests: amountsOf(spec),
    awaitsRoom: lacksRoom(whyUnscheduled(pod)),
    priority: spec.priority,
    app: metadata.labels?.['k8s-app'],
    isReady: hasCondition(pod, 'Ready'),
    addresses: podAddresses(pod),
    enforcesPolicies: enforcesPolicies(spec),
  };
}

function toService(service: Stored<V1Service>): HostService | undefined {
  const { metadata, spec, status } = service;
  const ports = spec?.ports?.map(({ port }) => port) ?? [];
  const addresses = (status?.loadBalancer?.ingress ?? []).flatMap(
    ({ ip, hostname }) => ip ?? hostname ?? [],
  );
  const balancer =
    spec?.type === 'LoadBalancer'
      ? { className: spec.loadBalancerClass, addresses }
      : undefined;
  const { name, namespace, creationTimestamp: createdAt } = metadata;
  const clusterIps = spec?.clusterIPs?.filter(isIP);
  return balancer || ports.includes(DNS_PORT)
    ? { name, namespace, createdAt, ports, balancer, clusterIps }
    : undefined;
}

export async function readFacts(client: KubeClient): Promise<HostFacts> {
  const list = <Item extends KubeObject, Row>(
    type: ResourceType,
    keep: (item: Item) => Row | undefined,
    fieldSelector?: string,
  ): Promise<Row[] | undefined> =>
    ignoreStatus(
      403,
      client.listAs(type, { fieldSelector }, item => {
        const row = keep(item as Item);
        return row ? [row] : [];
      }),
    );
  const [{ gitVersion }, nodes, pods, services, storageClasses] =
    await Promise.all([
      client.json<{ gitVersion: string }>({ path: '/version' }),
      list(Kinds.Node, toNode),
      list(Kinds.Pod, toPod, 'status.phase!=Succeeded,status.phase!=Failed'),
      list(Kinds.Service, toService),
      list(Kinds.StorageClass, item => ({
        name: item.metadata.name,
        isDefault: isDefaultClass(item),
      })),
    ]);
  return { version: gitVersion, nodes, pods, services, storageClasses };
}
