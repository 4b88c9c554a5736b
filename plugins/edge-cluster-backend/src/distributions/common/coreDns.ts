import type { V1PodSpec } from '@kubernetes/client-node';
import { Kinds, Manifest, manifest } from '../../kube/objects';
import { accountWithRole, rule } from '../../kube/rbac';
import { API_GROUP } from '../../model/EdgeCluster';
import { addressInRange } from '../../util/addresses';
import type { ClusterPlan, TenantPlan } from '../Distribution';
import { LIVENESS_TIMING, RESTRICTED_WITH_LOW_PORTS } from './containers';
import { systemPods } from './systemPods';

// Written for CoreDNS v1.12.1 (see kubernetes/images.ts). It is no copy of one revision of kubeadm's manifest.

// The names and numbers that monitoring charts look for.
const PORTS = [
  { name: 'dns', port: 53, protocol: 'UDP' },
  { name: 'dns-tcp', port: 53, protocol: 'TCP' },
  { name: 'metrics', port: 9153, protocol: 'TCP' },
];

// Without `pods`, names under pod.cluster.local do not resolve, as they do with kubeadm and k3s.
const corefile = (plugins: string): string => `.:53 {
    errors
    health {
        lameduck 5s
    }
    ready
    prometheus :9153${plugins}
    kubernetes cluster.local in-addr.arpa ip6.arpa {
        pods insecure
        fallthrough in-addr.arpa ip6.arpa
    }
    forward . /etc/resolv.conf {
        max_concurrent 1000
    }
    cache 30
    loadbalance
    loop
    reload
}
`;

export function clusterDnsAddress({ spec }: ClusterPlan): string {
  return addressInRange(spec.network.serviceCidr, 10);
}

interface Variant {
  image: string;
  clusterIP?: string;
  /** More of the Corefile. */
  plugins?: string;
  /** Overrides parts of the pod's spec. */
  pod?: Partial<V1PodSpec>;
  annotations?: Record<string, string>;
  requests?: Record<string, string>;
  readinessSeconds?: number;
}

function dnsObjects({
  image,
  clusterIP,
  plugins = '',
  pod,
  annotations,
  requests = { cpu: '50m', memory: '70Mi' },
  readinessSeconds = 2,
}: Variant): Manifest[] {
  const name = { name: 'coredns', namespace: 'kube-system' };
  const labels = { 'k8s-app': 'kube-dns' };
  const metadata = { labels, ...(annotations && { annotations }) };
  const deployment = systemPods(metadata, {
    serviceAccountName: name.name,
    dnsPolicy: 'Default',
    containers: [
      {
        name: 'coredns',
        image,
        args: ['-conf', '/etc/coredns/Corefile'],
        resources: {
          requests,
          limits: { memory: '170Mi' },
        },
        securityContext: RESTRICTED_WITH_LOW_PORTS,
        volumeMounts: [
          { name: 'config', mountPath: '/etc/coredns', readOnly: true },
        ],
        readinessProbe: {
          httpGet: { path: '/ready', port: 8181 },
          periodSeconds: readinessSeconds,
        },
        livenessProbe: {
          httpGet: { path: '/health', port: 8080 },
          ...LIVENESS_TIMING,
        },
      },
    ],
    volumes: [{ name: 'config', configMap: { name: name.name } }],
    ...pod,
  });
  const service = { ...name, name: 'kube-dns', labels };
  return [
    ...accountWithRole(name, 'system:coredns', [
      rule('', 'endpoints services pods namespaces', 'list watch'),
      rule('discovery.k8s.io', 'endpointslices', 'list watch'),
    ]),
    manifest(Kinds.ConfigMap, name, { data: { Corefile: corefile(plugins) } }),
    manifest(Kinds.Service, service, {
      spec: { clusterIP, selector: labels, ports: PORTS },
    }),
    manifest(Kinds.Deployment, { ...name, labels }, { spec: deployment }),
  ];
}

export function coreDns(plan: ClusterPlan, image: string): Manifest[] {
  return dnsObjects({ image, clusterIP: clusterDnsAddress(plan) });
}

/** CoreDNS as an ordinary pod on shared nodes. Its Service names no address, since the syncer gives it the host's. */
export function sharedCoreDns({ syncer, api }: TenantPlan): Manifest[] {
  const name = 'kubernetes.default.svc.cluster.local';
  const address = api.clusterIps?.https ?? '';
  return dnsObjects({
    image: syncer.dnsImage,
    // The address of the cluster's own `kubernetes` Service leads nowhere on the host.
    plugins: `
    hosts /etc/hosts ${name} {
        ${address} ${name}
        ttl 5
        fallthrough
    }`,
    // A new address replaces the pod, which would take a minute or two to see its new Corefile.
    annotations: { [`${API_GROUP}/api-address`]: address },
    pod: {
      priorityClassName: undefined,
      nodeSelector: undefined,
      securityContext: { seccompProfile: { type: 'RuntimeDefault' } },
    },
    requests: { cpu: '10m', memory: '32Mi' },
    readinessSeconds: 1,
  });
}
