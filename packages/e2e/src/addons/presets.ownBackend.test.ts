import type { Cluster } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import {
  admin,
  createCluster,
  eventually,
  hostKubectl,
  kubectlFor,
  restartBackend,
  waitForPhase,
  type Kubectl,
} from '../harness';

const MANAGER = 'cloud-controller-manager';
const NODE_MANAGER = 'cloud-node-manager';
const AUTOSCALER = 'cluster-autoscaler';
const SYSTEM = '--namespace=kube-system';
// No node runs here, so nothing pulls it.
const image = 'example.invalid/cloud:v1';

const PRESETS = [
  {
    name: MANAGER,
    image,
    args: ['--cloud-provider=example'],
    configMaps: { 'cloud-settings': { zone: 'north' } },
    secrets: { cloud: { 'cloud.json': '{"key":"hunter2"}' } },
    volumes: [
      { mountPath: '/etc/cloud', secret: 'cloud' },
      { mountPath: '/etc/settings', configMap: 'cloud-settings' },
      { mountPath: '/etc/ssl', hostPath: '/etc/ssl' },
      { mountPath: '/tmp', emptyDir: true },
    ],
  },
  { name: NODE_MANAGER, image },
  {
    name: AUTOSCALER,
    image,
    cloudProvider: 'example',
    nodeGroups: [{ name: 'tills', min: 1, max: 3 }],
    secretEnv: { CLOUD_KEY: { secret: 'cloud', key: 'cloud.json' } },
  },
];

// Arguments of `kubectl auth can-i`.
const ACCESS = {
  [MANAGER]: {
    yes: [
      'delete nodes',
      'patch nodes --subresource=status',
      'patch services --subresource=status --all-namespaces',
      `update leases/${MANAGER} ${SYSTEM}`,
      `watch configmaps/extension-apiserver-authentication ${SYSTEM}`,
      `create serviceaccounts --subresource=token ${SYSTEM}`,
    ],
    no: ['create serviceaccounts --subresource=token --namespace=default'],
  },
  [NODE_MANAGER]: {
    yes: ['update nodes', 'patch nodes --subresource=status'],
    no: ['delete nodes --all-namespaces'],
  },
  [AUTOSCALER]: {
    yes: [
      'update nodes',
      'create pods --subresource=eviction --all-namespaces',
      'watch poddisruptionbudgets --all-namespaces',
      'watch volumeattachments',
      `update leases/${AUTOSCALER} ${SYSTEM}`,
      `update configmaps/cluster-autoscaler-status ${SYSTEM}`,
    ],
    no: [`get secrets ${SYSTEM}`, `update configmaps/coredns ${SYSTEM}`],
  },
};

async function k3sFlags(namespace: string): Promise<unknown> {
  const { data } = await hostKubectl.json<{ data: Record<string, string> }>([
    'get',
    'secret/server',
    `--namespace=${namespace}`,
  ]);
  return JSON.parse(Buffer.from(data['config.yaml'], 'base64').toString());
}

async function kubernetesFlags(namespace: string): Promise<unknown> {
  const flags = await hostKubectl([
    'get',
    'pod/server-0',
    `--namespace=${namespace}`,
    '--output=jsonpath={.spec.containers[*].command[*]}',
  ]);
  return flags.split(' ').filter(flag => flag.startsWith('--cloud-provider'));
}

const CASES = [
  {
    distribution: 'k3s',
    flagsOf: k3sFlags,
    flags: {
      'disable-cloud-controller': true,
      disable: expect.arrayContaining(['servicelb']),
    },
  },
  {
    distribution: 'kubernetes',
    flagsOf: kubernetesFlags,
    flags: ['--cloud-provider=external'],
  },
] as const;

const names: Record<string, string> = {};

beforeAll(async () => {
  const addons = Object.fromEntries(
    PRESETS.map(preset => [preset.name, { preset }]),
  );
  await restartBackend({ config: { edgeCluster: { addons } } });
  for (const { distribution } of CASES) {
    const { name } = await createCluster({
      distribution,
      storage: { ephemeral: true },
      addons: PRESETS.map(preset => ({ name: preset.name })),
    });
    names[distribution] = name;
  }
});

describe.each(CASES)('$distribution', ({ distribution, flagsOf, flags }) => {
  let cluster: Cluster;
  let kubectl: Kubectl;

  const read = (object: string) => kubectl.json(['get', object, SYSTEM]);

  beforeAll(async () => {
    cluster = await waitForPhase(names[distribution], 'Ready');
    kubectl = await kubectlFor(cluster.name);
  });

  it('installs the cloud add-ons before any node has joined', async () => {
    expect(
      Object.fromEntries(
        (cluster.status.addons ?? []).map(({ name, phase }) => [name, phase]),
      ),
    ).toEqual({
      [MANAGER]: 'Installed',
      [NODE_MANAGER]: 'Installed',
      [AUTOSCALER]: 'Installed',
    });
    const running = (container: object) => ({
      spec: { template: { spec: { containers: [{ image, ...container }] } } },
    });
    const api = await kubectl([
      'get',
      'endpointslices/kubernetes',
      '--output=jsonpath={.endpoints[0].addresses[0]}',
    ]);

    expect(await read(`deployment/${MANAGER}`)).toMatchObject(
      running({
        args: [
          `--cluster-name=${cluster.name}`,
          `--cluster-cidr=${cluster.network.podCidr}`,
          '--cloud-provider=example',
        ],
        env: expect.arrayContaining([
          { name: 'KUBERNETES_SERVICE_HOST', value: api },
        ]),
        volumeMounts: PRESETS[0].volumes?.map(({ mountPath }) => ({
          mountPath,
        })),
      }),
    );
    expect(await read(`daemonset/${NODE_MANAGER}`)).toMatchObject(
      running({ args: ['--node-name=$(NODE_NAME)'] }),
    );
    expect(await read(`deployment/${AUTOSCALER}`)).toMatchObject(
      running({
        args: ['--cloud-provider=example', '--nodes=1:3:tills'],
        env: expect.arrayContaining([
          {
            name: 'CLOUD_KEY',
            valueFrom: { secretKeyRef: { name: 'cloud', key: 'cloud.json' } },
          },
        ]),
      }),
    );
    expect(await read('configmap/cloud-settings')).toMatchObject({
      data: { zone: 'north' },
    });
    expect(await read('secret/cloud')).toMatchObject({
      data: { 'cloud.json': btoa('{"key":"hunter2"}') },
    });
  });

  it.each(Object.entries(ACCESS))(
    'lets %s do its work, and not everything',
    async (account, { yes, no }) => {
      const canI = (action: string) =>
        kubectl([
          'auth',
          'can-i',
          ...action.split(' '),
          `--as=system:serviceaccount:kube-system:${account}`,
        ]);
      for (const action of yes) {
        expect(await canI(action)).toBe('yes\n');
      }
      for (const action of no) {
        await expect(canI(action)).rejects.toThrow(/ended with 1: no\b/);
      }
    },
  );

  it('runs with an external cloud provider', async () => {
    expect(await flagsOf(String(cluster.status.namespace))).toMatchObject(
      flags,
    );
  });

  it('puts a provider id in a join command', async () => {
    const { command } = await admin.createJoinToken(cluster.name, {
      providerId: 'example:///north/till-1',
    });
    expect(command).toMatch(/provider-id\W.*example:\/\/\/north\/till-1/);
    expect(command).toMatch(/cloud-provider\W.*external/);
  });

  it('places the two managers, and not the autoscaler, on a node that waits for its cloud', async () => {
    const taint = {
      key: 'node.cloudprovider.kubernetes.io/uninitialized',
      value: 'true',
      effect: 'NoSchedule',
    };
    await kubectl(['create', '--filename=-'], {
      input: {
        apiVersion: 'v1',
        kind: 'Node',
        metadata: { name: 'till-1', labels: { 'kubernetes.io/os': 'linux' } },
        spec: { taints: [taint] },
        status: { capacity: { cpu: '2', memory: '2Gi', pods: '20' } },
      },
    });
    const nodeOf = (app: string) =>
      kubectl([
        'get',
        'pods',
        SYSTEM,
        `--selector=k8s-app=${app}`,
        '--output=jsonpath={.items[0].spec.nodeName}',
      ]);
    await eventually(
      async () => {
        expect([
          await nodeOf(MANAGER),
          await nodeOf(NODE_MANAGER),
          await nodeOf(AUTOSCALER),
        ]).toEqual(['till-1', 'till-1', '']);
      },
      { timeoutMs: 30_000 },
    );
  });
});
