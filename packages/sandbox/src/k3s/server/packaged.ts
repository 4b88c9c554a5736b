import {
  coreDnsImage,
  localPathImage,
  workloadImage,
} from '../../images/names.ts';
import type { ClusterSettings } from '../join.ts';

export interface Manifest {
  apiVersion: string;
  kind: string;
  metadata: {
    name: string;
    namespace?: string;
    labels?: Record<string, string>;
    annotations?: Record<string, string>;
  };
  [field: string]: unknown;
}

const namespace = 'kube-system';
const rbac = 'rbac.authorization.k8s.io';

/** Lets a subject read some core resources, and EndpointSlices. */
export function readerRole(
  name: string,
  resources: string[],
  subject: object,
): Manifest[] {
  const verbs = ['get', 'list', 'watch'];
  const head = { apiVersion: `${rbac}/v1`, metadata: { name } };
  return [
    {
      ...head,
      kind: 'ClusterRole',
      rules: [
        { apiGroups: [''], resources, verbs },
        {
          apiGroups: ['discovery.k8s.io'],
          resources: ['endpointslices'],
          verbs,
        },
      ],
    },
    {
      ...head,
      kind: 'ClusterRoleBinding',
      roleRef: { apiGroup: rbac, kind: 'ClusterRole', name },
      subjects: [subject],
    },
  ];
}

export function coreDns({
  clusterDns,
  clusterDomain,
}: ClusterSettings): Manifest[] {
  const labels = { 'k8s-app': 'kube-dns' };
  const metadata = { name: 'coredns', namespace, labels };
  const corefile = `.:53 {
  errors
  ready
  kubernetes ${clusterDomain} in-addr.arpa ip6.arpa {
    pods insecure
    fallthrough in-addr.arpa ip6.arpa
  }
  forward . /etc/resolv.conf
  cache 30
}
`;
  const pod = {
    serviceAccountName: 'coredns',
    priorityClassName: 'system-cluster-critical',
    dnsPolicy: 'Default',
    containers: [
      {
        name: 'coredns',
        image: coreDnsImage,
        args: ['-conf', '/etc/coredns/Corefile'],
        resources: { requests: { cpu: '100m', memory: '70Mi' } },
        readinessProbe: {
          httpGet: { path: '/ready', port: 8181 },
          periodSeconds: 2,
        },
        volumeMounts: [{ name: 'config', mountPath: '/etc/coredns' }],
      },
    ],
    volumes: [{ name: 'config', configMap: { name: 'coredns' } }],
  };
  return [
    { apiVersion: 'v1', kind: 'ServiceAccount', metadata },
    ...readerRole(
      'system:coredns',
      ['endpoints', 'services', 'pods', 'namespaces'],
      {
        kind: 'ServiceAccount',
        name: 'coredns',
        namespace,
      },
    ),
    {
      apiVersion: 'v1',
      kind: 'ConfigMap',
      metadata,
      data: { Corefile: corefile },
    },
    {
      apiVersion: 'apps/v1',
      kind: 'Deployment',
      metadata,
      spec: {
        selector: { matchLabels: labels },
        template: { metadata: { labels }, spec: pod },
      },
    },
    {
      apiVersion: 'v1',
      kind: 'Service',
      metadata: { ...metadata, name: 'kube-dns' },
      spec: {
        selector: labels,
        clusterIP: clusterDns,
        ports: [
          { name: 'dns', port: 53, protocol: 'UDP' },
          { name: 'dns-tcp', port: 53, protocol: 'TCP' },
        ],
      },
    },
  ];
}

/** The real provisioner, set up as k3s sets it up. */
export function localStorage(dataDir: string): Manifest[] {
  const name = 'local-path-provisioner';
  const labels = { app: name };
  const account = { name: `${name}-service-account`, namespace };
  const helperPod = {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { name: 'helper-pod' },
    spec: { containers: [{ name: 'helper-pod', image: workloadImage }] },
  };
  const node = 'DEFAULT_PATH_FOR_NON_LISTED_NODES';
  const pod = {
    serviceAccountName: account.name,
    priorityClassName: 'system-node-critical',
    containers: [
      {
        name,
        image: localPathImage,
        command: [name, 'start', '--config', '/etc/config/config.json'],
        env: [{ name: 'POD_NAMESPACE', value: namespace }],
        volumeMounts: [{ name: 'config', mountPath: '/etc/config' }],
      },
    ],
    volumes: [{ name: 'config', configMap: { name: 'local-path-config' } }],
  };
  return [
    { apiVersion: 'v1', kind: 'ServiceAccount', metadata: account },
    {
      apiVersion: `${rbac}/v1`,
      kind: 'ClusterRoleBinding',
      metadata: { name: `${name}-bind` },
      roleRef: { apiGroup: rbac, kind: 'ClusterRole', name: 'cluster-admin' },
      subjects: [{ kind: 'ServiceAccount', ...account }],
    },
    {
      apiVersion: 'v1',
      kind: 'ConfigMap',
      metadata: { name: 'local-path-config', namespace },
      data: {
        'config.json': JSON.stringify({
          nodePathMap: [{ node, paths: [`${dataDir}/storage`] }],
        }),
        setup: 'mkdir -m 0777 -p "$VOL_DIR"',
        teardown: 'rm -rf "$VOL_DIR"',
        'helperPod.yaml': JSON.stringify(helperPod),
      },
    },
    {
      apiVersion: 'apps/v1',
      kind: 'Deployment',
      metadata: { name, namespace },
      spec: {
        selector: { matchLabels: labels },
        template: { metadata: { labels }, spec: pod },
      },
    },
    {
      apiVersion: 'storage.k8s.io/v1',
      kind: 'StorageClass',
      metadata: {
        name: 'local-path',
        annotations: {
          defaultVolumeType: 'local',
          'storageclass.kubernetes.io/is-default-class': 'true',
        },
      },
      provisioner: 'rancher.io/local-path',
      volumeBindingMode: 'WaitForFirstConsumer',
    },
  ];
}
