import { Kinds, Manifest, manifest } from '../../kube/objects';
import { accountWithRole, rule } from '../../kube/rbac';
import { addressInRange } from '../../util/addresses';
import type { ClusterPlan } from '../Distribution';
import {
  LIVENESS_TIMING,
  RESTRICTED_WITH_LOW_PORTS,
} from '../common/containers';
import { systemPods } from './systemPods';

// Written for CoreDNS v1.12.1 (see images.ts). It is no copy of one revision of kubeadm's manifest.

// The names and numbers that monitoring charts look for.
const PORTS = [
  { name: 'dns', port: 53, protocol: 'UDP' },
  { name: 'dns-tcp', port: 53, protocol: 'TCP' },
  { name: 'metrics', port: 9153, protocol: 'TCP' },
];

// Without `pods`, names under pod.cluster.local do not resolve, as they do with kubeadm and k3s.
const COREFILE = `.:53 {
    errors
    health {
        lameduck 5s
    }
    ready
    prometheus :9153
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

export function coreDns(plan: ClusterPlan, image: string): Manifest[] {
  const name = { name: 'coredns', namespace: 'kube-system' };
  const labels = { 'k8s-app': 'kube-dns' };
  const metadata = { labels };
  const deployment = systemPods(metadata, {
    serviceAccountName: name.name,
    dnsPolicy: 'Default',
    containers: [
      {
        name: 'coredns',
        image,
        args: ['-conf', '/etc/coredns/Corefile'],
        resources: {
          requests: { cpu: '50m', memory: '70Mi' },
          limits: { memory: '170Mi' },
        },
        securityContext: RESTRICTED_WITH_LOW_PORTS,
        volumeMounts: [
          { name: 'config', mountPath: '/etc/coredns', readOnly: true },
        ],
        readinessProbe: {
          httpGet: { path: '/ready', port: 8181 },
          periodSeconds: 2,
        },
        livenessProbe: {
          httpGet: { path: '/health', port: 8080 },
          ...LIVENESS_TIMING,
        },
      },
    ],
    volumes: [{ name: 'config', configMap: { name: name.name } }],
  });
  const service = { ...name, name: 'kube-dns', labels };
  const clusterIP = clusterDnsAddress(plan);
  return [
    ...accountWithRole(name, 'system:coredns', [
      rule('', 'endpoints services pods namespaces', 'list watch'),
      rule('discovery.k8s.io', 'endpointslices', 'list watch'),
    ]),
    manifest(Kinds.ConfigMap, name, { data: { Corefile: COREFILE } }),
    manifest(Kinds.Service, service, {
      spec: { clusterIP, selector: labels, ports: PORTS },
    }),
    manifest(Kinds.Deployment, { ...name, labels }, { spec: deployment }),
  ];
}
