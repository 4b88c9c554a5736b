// What a host lets a syncer's account do, as deploy/ and the steps set it up.
import { installGatewayApi } from '@edge-cluster/sandbox';
import { env, eventually, hostKubectl } from '../harness';
import { applyToHost } from './support/host';
import type { RigCluster } from './support/RigCluster';
import { useStepRig } from './support/StepRig';

const rig = useStepRig(() => ({}));

let cluster: RigCluster;
let other: RigCluster;

const pods = () => `${cluster.namespace}-pods`;

function asSyncer(args: string[], input?: object): Promise<string> {
  const account = `system:serviceaccount:${cluster.namespace}:syncer`;
  return hostKubectl([`--as=${account}`, `--namespace=${pods()}`, ...args], {
    input,
  });
}

/** Has the host judge a create. */
function create(object: object): Promise<string> {
  return asSyncer(
    ['create', '--dry-run=server', '--validate=false', '--filename=-'],
    {
      apiVersion: 'v1',
      metadata: { name: 'made' },
      ...object,
    },
  );
}

const pod = (spec: object = {}) => ({
  kind: 'Pod',
  spec: { containers: [{ name: 'app', image: 'app' }], ...spec },
});
const service = (spec: object = {}) => ({
  kind: 'Service',
  spec: { ports: [{ port: 80 }], ...spec },
});
const claim = (spec: object = {}) => ({
  kind: 'PersistentVolumeClaim',
  spec: {
    accessModes: ['ReadWriteOnce'],
    resources: { requests: { storage: '1Gi' } },
    ...spec,
  },
});
const route = (hostnames?: string[]) => ({
  apiVersion: 'gateway.networking.k8s.io/v1',
  kind: 'HTTPRoute',
  spec: { hostnames },
});
const nameOf = ({ status }: RigCluster) => `web-1a2b-${status.id}.apps.example`;

function priorityClass(name: string, globalDefault: boolean): object {
  return {
    apiVersion: 'scheduling.k8s.io/v1',
    kind: 'PriorityClass',
    metadata: { name },
    value: 10,
    globalDefault,
  };
}

beforeAll(async () => {
  await installGatewayApi(env.hosts.default);
  await applyToHost(
    priorityClass('usual', true),
    priorityClass('urgent', false),
  );
  [cluster, other] = await Promise.all(
    [1, 2].map(async () => {
      const made = await rig.create({ workers: { shared: true } });
      await made.until('SyncerReady');
      return made;
    }),
  );
});

it("lets a syncer make what a tenant may have, also under the host's default priority class", async () => {
  const allowed = [
    pod(),
    service(),
    service({ clusterIP: 'None' }),
    claim(),
    { kind: 'Secret' },
    { kind: 'ConfigMap' },
  ];
  for (const object of allowed) {
    expect(await eventually(() => create(object))).toContain('created');
  }
  // This host has no gateway, so the quota has no room for a route. It is asked last.
  await expect(create(route([nameOf(cluster)]))).rejects.toThrow('quota');
  await asSyncer(['create', 'configmap', 'own']);
  await asSyncer(['label', 'configmap/own', 'changed=true']);
  await asSyncer(['delete', 'configmap/own']);
});

it.each<[string, () => object, string]>([
  [
    'a privileged pod',
    () =>
      pod({
        containers: [
          { name: 'app', image: 'app', securityContext: { privileged: true } },
        ],
      }),
    'PodSecurity',
  ],
  [
    'a host path',
    () => pod({ volumes: [{ name: 'root', hostPath: { path: '/' } }] }),
    'PodSecurity',
  ],
  ['a node name', () => pod({ nodeName: 'node' }), "a pod's node"],
  [
    'a priority class',
    () => pod({ priorityClassName: 'urgent' }),
    'priority class',
  ],
  [
    "the system's priority",
    () => pod({ priorityClassName: 'system-node-critical' }),
    'priority class',
  ],
  ['a node port', () => service({ type: 'NodePort' }), 'only ClusterIP'],
  [
    'an external name',
    () => service({ type: 'ExternalName', externalName: 'a.example' }),
    'only ClusterIP',
  ],
  [
    'an external IP',
    () => service({ externalIPs: ['192.0.2.1'] }),
    'only ClusterIP',
  ],
  [
    'a volume by name',
    () => claim({ volumeName: 'volume-1' }),
    "a claim's volume",
  ],
  ['a route for every name', () => route(), "its cluster's id"],
  ['a wildcard', () => route(['*.apps.example']), "its cluster's id"],
  [
    "another cluster's name",
    () => route([nameOf(cluster), nameOf(other)]),
    "its cluster's id",
  ],
  [
    'a token of the host',
    () => ({
      kind: 'Secret',
      type: 'kubernetes.io/service-account-token',
      metadata: {
        name: 'token',
        annotations: { 'kubernetes.io/service-account.name': 'default' },
      },
    }),
    'token of the host',
  ],
  [
    "the backend's label",
    () => ({
      kind: 'Secret',
      metadata: {
        name: 'made',
        labels: { 'app.kubernetes.io/managed-by': 'edge-cluster' },
      },
    }),
    'its label',
  ],
  ['endpoints', () => ({ kind: 'Endpoints' }), 'cannot create'],
  ['an account', () => ({ kind: 'ServiceAccount' }), 'cannot create'],
])('refuses a syncer %s', async (_, object, reason) => {
  await expect(create(object())).rejects.toThrow(reason);
});

it.each([
  ['delete networkpolicy/default', "backend's objects"],
  [
    'label networkpolicy/open-egress app.kubernetes.io/managed-by-',
    "backend's objects",
  ],
  ['delete resourcequota/cluster', 'cannot delete'],
])('refuses a syncer: %s', async (command, reason) => {
  await expect(asSyncer(command.split(' '))).rejects.toThrow(reason);
});

it("keeps a syncer from its cluster's keys, and from other clusters", async () => {
  for (const namespace of [
    cluster.namespace,
    other.namespace,
    `${other.namespace}-pods`,
  ]) {
    await expect(
      asSyncer(['get', 'secrets', `--namespace=${namespace}`]),
    ).rejects.toThrow('cannot list');
  }
});

it("lets the backend bind the syncer's role only in its own namespaces", async () => {
  const binding = (namespace: string, role: string) =>
    rig.parts.objects.client.text({
      method: 'PATCH',
      path: `/apis/rbac.authorization.k8s.io/v1/namespaces/${namespace}/rolebindings/syncer`,
      query: { fieldManager: 'test' },
      contentType: 'application/apply-patch+yaml',
      body: {
        apiVersion: 'rbac.authorization.k8s.io/v1',
        kind: 'RoleBinding',
        metadata: { name: 'syncer' },
        roleRef: { kind: 'ClusterRole', name: role },
      },
    });

  await expect(binding('default', 'edge-cluster-syncer')).rejects.toThrow(
    'may write only',
  );
  await expect(binding(cluster.namespace, 'admin')).rejects.toThrow(
    'attempting to grant',
  );
});
