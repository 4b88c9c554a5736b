import type { V1Node, V1Service } from '@kubernetes/client-node';
import { isIPv4, isIPv6 } from 'node:net';
import { hasCondition, Kinds, Manifest, manifest } from '../../kube/objects';
import {
  API_SERVICE,
  POD_API_SERVICE,
  podName,
  SERVER_PORT,
  TUNNEL_PORT,
} from '../../model/names';
import { ARRIVING_ANNOTATION } from '../../model/operations';
import {
  addressInRange,
  HostPort,
  httpsUrl,
  isRoutableIPv4,
} from '../../util/addresses';
import type { ApiAddresses, ClusterPlan } from '../Distribution';
import { tunnelPortOf } from '../tunnel';
import { componentLabels, hostMetadata } from './statefulSet';

const TUNNEL_PORT_NAME = 'tunnel';

export function apiServiceName(ordinal?: number): string {
  return ordinal === undefined ? API_SERVICE : `${API_SERVICE}-${ordinal}`;
}

function serverSelector(plan: ClusterPlan): Record<string, string> {
  return {
    ...componentLabels('server'),
    // No pod has this label.
    ...((plan.isClosed || plan.isGated) && { [ARRIVING_ANNOTATION]: 'closed' }),
  };
}

/** For pods on shared nodes that call `https://kubernetes.default.svc`, and so port 443. */
export function podApiService(plan: ClusterPlan): Manifest {
  const port = { port: 443, targetPort: SERVER_PORT };
  return manifest(Kinds.Service, hostMetadata(plan, POD_API_SERVICE), {
    spec: {
      type: 'ClusterIP',
      selector: serverSelector(plan),
      ports: [{ name: 'https', protocol: 'TCP', ...port }],
    },
  });
}

/** The Service that selects every server, or with an `ordinal` only that server. */
export function apiService(
  plan: ClusterPlan,
  existing?: Pick<V1Service, 'spec'>,
  ordinal?: number,
): Manifest {
  const { type } = plan.spec.exposure;
  const { annotations, loadBalancerClass } = plan.host.exposure;
  // The class of a load balancer cannot change.
  const balancerClass =
    existing?.spec?.type === type
      ? existing.spec.loadBalancerClass
      : loadBalancerClass;
  const selector = {
    ...serverSelector(plan),
    ...(ordinal !== undefined && {
      'statefulset.kubernetes.io/pod-name': podName('server', ordinal),
    }),
  };
  const tunnelPort = tunnelPortOf(plan.spec, plan.profile);
  const ports = [
    { name: 'https', port: plan.apiPort, targetPort: SERVER_PORT },
    ...(tunnelPort
      ? [{ name: TUNNEL_PORT_NAME, port: tunnelPort, targetPort: TUNNEL_PORT }]
      : []),
  ];
  const metadata = {
    ...hostMetadata(plan, apiServiceName(ordinal)),
    annotations,
  };
  return manifest(Kinds.Service, metadata, {
    spec: {
      type,
      loadBalancerClass: type === 'LoadBalancer' ? balancerClass : undefined,
      selector,
      ports: ports.map(port => ({ ...port, protocol: 'TCP' })),
    },
  });
}

/** How pods on the host reach the API, whatever its exposure. */
export function inHostAddress(plan: ClusterPlan): HostPort {
  return { host: `${API_SERVICE}.${plan.namespace}.svc`, port: plan.apiPort };
}

type HostNode = Pick<V1Node, 'status'> & { metadata: { name: string } };

/**
 * The node address to pair with a node port: an external one if any node has one.
 * The `previous` choice stays while its node is Ready, since a change breaks every kubeconfig.
 */
export function chooseNodeAddress(
  nodes: HostNode[],
  previous?: string,
): string | undefined {
  const addressesOf = (candidates: HostNode[]): string[] =>
    ['ExternalIP', 'InternalIP'].flatMap(type =>
      candidates
        .flatMap(node => node.status?.addresses ?? [])
        .flatMap(entry => (entry.type === type ? entry.address : [])),
    );
  const sorted = [...nodes].sort((a, b) =>
    a.metadata.name.localeCompare(b.metadata.name),
  );
  const ready = addressesOf(sorted.filter(node => hasCondition(node, 'Ready')));
  const candidates = ready.length > 0 ? ready : addressesOf(sorted);
  return candidates.find(address => address === previous) ?? candidates[0];
}

/** IPv4 first, which more clients and every tenant network can reach; then IPv6; then names. */
export function loadBalancerAddresses(
  service: Pick<V1Service, 'status'>,
): string[] {
  const ingress = service.status?.loadBalancer?.ingress ?? [];
  const ips = ingress.flatMap(({ ip }) => ip ?? []).sort();
  return [
    ...ips.filter(isIPv4),
    ...ips.filter(isIPv6),
    ...ingress.flatMap(({ hostname }) => hostname ?? []).sort(),
  ];
}

/** Adds the resolved addresses of an API that has only a DNS name. Nodes are sent to the first. */
export function advertising(api: ApiAddresses, ips: string[]): ApiAddresses {
  return {
    ...api,
    advertised: { host: ips[0], port: api.dial.port },
    tunnel: api.tunnel && {
      ...api.tunnel,
      advertised: { host: ips[0], port: api.tunnel.dial.port },
    },
    names: [...new Set([...api.names, ...ips.toSorted()])],
  };
}

/** Undefined while the Service has no address of the kind that the cluster asks for. */
export function apiAddresses(
  plan: ClusterPlan,
  service: Pick<V1Service, 'spec' | 'status'>,
  nodeAddress: string | undefined,
): ApiAddresses | undefined {
  const { exposure, network } = plan.spec;
  const inHost = inHostAddress(plan);
  const clusterIp = service.spec?.clusterIP;
  const hosts = {
    LoadBalancer: loadBalancerAddresses(service),
    NodePort: nodeAddress ? [nodeAddress] : [],
    ClusterIP: [inHost.host],
  }[exposure.type];
  const addressesOf = (servicePort?: number): ApiAddresses['tunnel'] => {
    const port =
      exposure.type === 'NodePort'
        ? service.spec?.ports?.find(each => each.port === servicePort)?.nodePort
        : servicePort;
    if (hosts.length === 0 || !servicePort || !port || !clusterIp) {
      return undefined;
    }
    const dial = { host: hosts[0], port };
    // The tenant's network is IPv4, and its endpoints cannot be names.
    const advertised = isRoutableIPv4(dial.host)
      ? dial
      : { host: clusterIp, port: servicePort };
    return { dial, advertised };
  };
  const api = addressesOf(plan.apiPort);
  if (!api || !clusterIp) {
    return undefined;
  }
  const names = [
    ...(exposure.hostname ? [exposure.hostname] : []),
    ...hosts,
    inHost.host,
    clusterIp,
    addressInRange(network.serviceCidr, 1),
    ...['', '.default', '.default.svc', '.default.svc.cluster.local'].map(
      suffix => `kubernetes${suffix}`,
    ),
    'localhost',
    '127.0.0.1',
  ];
  return {
    endpoint: httpsUrl({ ...api.dial, host: exposure.hostname ?? hosts[0] }),
    ...api,
    tunnel: addressesOf(tunnelPortOf(plan.spec, plan.profile)),
    names: [...new Set(names)],
  };
}
