import { type Connection, fetchJson, fetchText } from '../../common/http.ts';
import { apply, ifFound, type KubeObject } from '../../common/kubernetes.ts';
import { coreDnsImage } from '../../images/names.ts';
import type { ClusterSettings } from '../join.ts';
import type { Server } from './controlPlane.ts';

interface Manifest {
  apiVersion: string;
  kind: string;
  metadata: {
    name: string;
    namespace?: string;
    labels?: Record<string, string>;
  };
  [field: string]: unknown;
}

const namespace = 'kube-system';
const rbac = 'rbac.authorization.k8s.io';

function pathOf({ apiVersion, kind, metadata }: Manifest): string {
  const group = apiVersion === 'v1' ? '/api/v1' : `/apis/${apiVersion}`;
  const scope = metadata.namespace ? `/namespaces/${metadata.namespace}` : '';
  return `${group}${scope}/${kind.toLowerCase()}s/${metadata.name}`;
}

/** Lets a subject read some core resources, and EndpointSlices. */
function readerRole(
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

function coreDns({ clusterDns, clusterDomain }: ClusterSettings): Manifest[] {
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

/** Of k3s's packaged components, the stand-in has only CoreDNS. As in k3s, disabling it also removes it. */
export async function deployManifests(
  { options, settings }: Server,
  api: Connection,
): Promise<void> {
  const agentRole = readerRole('system:k3s-controller', ['nodes'], {
    kind: 'User',
    name: 'system:k3s-controller',
  });
  for (const manifest of agentRole)
    await apply(api, pathOf(manifest), manifest);

  const owned = { 'objectset.rio.cattle.io/owner-name': 'coredns' };
  for (const manifest of coreDns(settings.cluster)) {
    const path = pathOf(manifest);
    if (!options.items('disable').includes('coredns')) {
      await apply(api, path, {
        ...manifest,
        metadata: { ...manifest.metadata, annotations: owned },
      });
      continue;
    }
    // A CoreDNS that someone else installed under the same names stays.
    const found = await ifFound(fetchJson<KubeObject>(api, { path }));
    if (Object.keys(owned).every(key => found?.metadata.annotations?.[key])) {
      await fetchText(api, { method: 'DELETE', path });
    }
  }
}
