import { apply, pathOf, readKubeconfig } from '../common/kubernetes.ts';
import { traefikImage } from '../images/names.ts';
import {
  gateway,
  gatewayService,
  managedByLabel,
  routedNamespaceLabels,
} from './gateway.ts';
import { gatewayGroup } from './httpRouteSpec.ts';

const { namespace } = gateway;
const name = 'traefik';
const labels = { 'app.kubernetes.io/name': name };
/** Traefik serves a listener on the entry point with the same port. */
const listenerPort = 8000;

const reads = ['get', 'list', 'watch'];
const rules = [
  {
    apiGroups: [''],
    resources: ['namespaces', 'services', 'secrets', 'configmaps'],
    verbs: reads,
  },
  {
    apiGroups: ['discovery.k8s.io'],
    resources: ['endpointslices'],
    verbs: reads,
  },
  { apiGroups: [gatewayGroup], resources: ['*'], verbs: reads },
  { apiGroups: [gatewayGroup], resources: ['*/status'], verbs: ['update'] },
];

const container = {
  name,
  image: traefikImage,
  args: [
    '--global.checkNewVersion=false',
    '--global.sendAnonymousUsage=false',
    `--entryPoints.web.address=:${listenerPort}`,
    '--providers.kubernetesGateway=true',
    // By default, a change that follows another waits for up to 2 s.
    '--providers.providersThrottleDuration=0s',
  ],
  // Without a request, it would get almost no CPU on a busy host.
  resources: { requests: { cpu: '25m' } },
  securityContext: { runAsUser: 65532, readOnlyRootFilesystem: true },
};

const listener = {
  name: 'web',
  protocol: 'HTTP',
  port: listenerPort,
  hostname: `*.${gateway.domain}`,
  allowedRoutes: {
    namespaces: {
      from: 'Selector',
      selector: {
        matchExpressions: [
          {
            key: managedByLabel,
            operator: 'In',
            values: ['edge-cluster', routedNamespaceLabels[managedByLabel]],
          },
        ],
      },
    },
  },
};

const rbac = 'rbac.authorization.k8s.io';

const objects = [
  { apiVersion: 'v1', kind: 'Namespace', metadata: { name: namespace } },
  { apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name, namespace } },
  { apiVersion: `${rbac}/v1`, kind: 'ClusterRole', metadata: { name }, rules },
  {
    apiVersion: `${rbac}/v1`,
    kind: 'ClusterRoleBinding',
    metadata: { name },
    roleRef: { apiGroup: rbac, kind: 'ClusterRole', name },
    subjects: [{ kind: 'ServiceAccount', name, namespace }],
  },
  {
    apiVersion: `${gatewayGroup}/v1`,
    kind: 'GatewayClass',
    metadata: { name },
    spec: { controllerName: 'traefik.io/gateway-controller' },
  },
  {
    apiVersion: `${gatewayGroup}/v1`,
    kind: 'Gateway',
    metadata: { name: gateway.name, namespace },
    spec: { gatewayClassName: name, listeners: [listener] },
  },
  {
    apiVersion: 'v1',
    kind: 'Service',
    metadata: { name, namespace },
    spec: {
      clusterIP: gatewayService.host,
      selector: labels,
      ports: [{ port: gatewayService.port, targetPort: listenerPort }],
    },
  },
  {
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata: { name, namespace },
    spec: {
      selector: { matchLabels: labels },
      template: {
        metadata: { labels },
        spec: {
          serviceAccountName: name,
          terminationGracePeriodSeconds: 1,
          containers: [container],
        },
      },
    },
  },
];

/** Runs Traefik as an ordinary pod, so that NetworkPolicies judge its calls. It does not wait for the pod. */
export async function deployGateway(kubeconfig: string): Promise<void> {
  const api = readKubeconfig(kubeconfig);
  for (const object of objects) await apply(api, pathOf(object), object);
}
