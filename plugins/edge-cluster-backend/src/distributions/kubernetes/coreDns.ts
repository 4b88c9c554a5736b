import type { V1DeploymentSpec } from '@kubernetes/client-node';
import { Kinds, Manifest, manifest } from '../../kube/objects';
import { clusterRoleBinding } from '../../kube/rbac';
import { addressInRange } from '../../util/addresses';
import type { ClusterPlan } from '../Distribution';
import { LIVENESS_TIMING, RESTRICTED } from '../common/containers';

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
  const role = { name: 'system:coredns' };
  const labels = { 'k8s-app': 'kube-dns' };
  const verbs = ['list', 'watch'];
  // It states no number of replicas, so the cluster's admins can scale it.
  const deployment: V1DeploymentSpec = {
    selector: { matchLabels: labels },
    template: {
      metadata: { labels },
      spec: {
        serviceAccountName: name.name,
        priorityClassName: 'system-cluster-critical',
        dnsPolicy: 'Default',
        nodeSelector: { 'kubernetes.io/os': 'linux' },
        containers: [
          {
            name: 'coredns',
            image,
            args: ['-conf', '/etc/coredns/Corefile'],
            resources: {
              requests: { cpu: '50m', memory: '70Mi' },
              limits: { memory: '170Mi' },
            },
            securityContext: {
              ...RESTRICTED,
              capabilities: { drop: ['ALL'], add: ['NET_BIND_SERVICE'] },
            },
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
      },
    },
  };
  return [
    manifest(Kinds.ServiceAccount, name),
    manifest(Kinds.ClusterRole, role, {
      rules: [
        {
          apiGroups: [''],
          resources: ['endpoints', 'services', 'pods', 'namespaces'],
          verbs,
        },
        {
          apiGroups: ['discovery.k8s.io'],
          resources: ['endpointslices'],
          verbs,
        },
      ],
    }),
    clusterRoleBinding(role, role.name, { kind: 'ServiceAccount', ...name }),
    manifest(Kinds.ConfigMap, name, { data: { Corefile: COREFILE } }),
    manifest(
      Kinds.Service,
      { ...name, name: 'kube-dns', labels },
      {
        spec: {
          clusterIP: clusterDnsAddress(plan),
          selector: labels,
          ports: PORTS,
        },
      },
    ),
    manifest(Kinds.Deployment, { ...name, labels }, { spec: deployment }),
  ];
}
