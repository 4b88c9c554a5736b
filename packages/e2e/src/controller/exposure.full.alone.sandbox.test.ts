import { once } from 'node:events';
import { connect, createServer, type Socket } from 'node:net';
import type {
  Cluster,
  DistributionName,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import {
  admin,
  createCluster,
  createReadyCluster,
  startDeleting,
  eventually,
  hostKubectl,
  kubectlFor,
  restartBackend,
} from '../harness';
import { conditionOf, waitForReason } from '../support/status';

const API_PORT = 16443;
// The sandbox leaves such a Service's status to us, and routes this range.
const MANUAL = { 'sandbox.edgecluster.dev/load-balancer': 'manual' };
const [FIRST, SECOND] = ['10.200.2.10', '10.200.2.11'];

const nodeAddress = () =>
  hostKubectl([
    'get',
    'nodes',
    '--output=jsonpath={.items[0].status.addresses[?(@.type=="InternalIP")].address}',
  ]);
const serviceField = ({ status }: Cluster, path: string) =>
  hostKubectl([
    'get',
    'service/api',
    `--namespace=${status.namespace}`,
    `--output=jsonpath={${path}}`,
  ]);

/** Plays a load balancer on loopback, in front of the Service's node port. */
async function withRelay(
  cluster: Cluster,
  listenOn: string,
  work: () => Promise<void>,
) {
  const target = {
    host: await nodeAddress(),
    port: Number(await serviceField(cluster, '.spec.ports[0].nodePort')),
  };
  const sockets: Socket[] = [];
  const server = createServer(client => {
    const upstream = connect(target);
    sockets.push(client, upstream);
    client
      .on('error', () => upstream.destroy())
      .pipe(upstream.on('error', () => client.destroy()))
      .pipe(client);
  });
  await once(server.listen(API_PORT, listenOn), 'listening');
  try {
    await work();
  } finally {
    server.close();
    sockets.forEach(socket => socket.destroy());
  }
}

async function expectWorkingKubeconfig(name: string, endpoint: string) {
  await eventually(
    async () =>
      expect((await admin.getCluster(name)).status).toMatchObject({
        phase: 'Ready',
        endpoint,
      }),
    { timeoutMs: 180_000 },
  );
  const kubectl = await kubectlFor(name);
  expect(
    await kubectl([
      'config',
      'view',
      '--output=jsonpath={.clusters[0].cluster.server}',
    ]),
  ).toBe(endpoint);
  expect(await kubectl(['get', 'namespace/default', '--output=name'])).toBe(
    'namespace/default\n',
  );
  return kubectl;
}

beforeAll(() =>
  restartBackend({
    config: {
      edgeCluster: {
        hosts: { default: { exposure: { annotations: MANUAL } } },
        profiles: { default: { apiPort: API_PORT } },
      },
    },
  }),
);

describe.each(['k3s', 'kubernetes'] as const)('%s', distribution => {
  describe('behind a load balancer', () => {
    let cluster: Cluster;
    const giveAddress = (ingress: object) =>
      hostKubectl([
        ...[
          'patch',
          'service/api',
          `--namespace=${cluster.status.namespace}`,
          '--subresource=status',
          '--type=merge',
        ],
        `--patch=${JSON.stringify({
          status: { loadBalancer: { ingress: [ingress] } },
        })}`,
      ]);
    const ADVERTISED = [
      'get',
      'endpointslice/kubernetes',
      '--output=jsonpath={.endpoints[0].addresses[0]}',
    ];

    beforeAll(async () => {
      cluster = await createCluster({
        distribution,
        storage: { ephemeral: true },
      });
    });
    afterAll(() => startDeleting(cluster.name));

    it('says what it waits for while there is no address, and starts the datastore meanwhile', async () => {
      await eventually(async () =>
        expect(
          conditionOf(await admin.getCluster(cluster.name), 'DatastoreReady')
            ?.status,
        ).toBe('True'),
      );
      const { status } = await waitForReason(
        cluster.name,
        'NoLoadBalancerAddress',
      );
      expect(status).toMatchObject({
        phase: 'Provisioning',
        message: expect.stringContaining('load balancer'),
      });
      expect(status.endpoint).toBeUndefined();
    });

    it.each([FIRST, SECOND])('follows the address %s', async ip => {
      await giveAddress({ ip });
      const kubectl = await expectWorkingKubeconfig(
        cluster.name,
        `https://${ip}:${API_PORT}`,
      );
      expect(await kubectl(ADVERTISED)).toBe(ip);
    });

    it.each([
      [{ ip: '::1' }, '::1', `https://[::1]:${API_PORT}`],
      [{ hostname: 'localhost' }, '127.0.0.1', `https://localhost:${API_PORT}`],
    ])('works with %j alone', async (ingress, listenOn, endpoint) => {
      await withRelay(cluster, listenOn, async () => {
        await giveAddress(ingress);
        const kubectl = await expectWorkingKubeconfig(cluster.name, endpoint);
        expect(await kubectl(ADVERTISED)).toBe(
          await serviceField(cluster, '.spec.clusterIP'),
        );
      });
    });
  });

  it("pairs a node's address with the node port, and its worker joins", async () => {
    const cluster = await createReadyCluster({
      distribution,
      exposure: { type: 'NodePort' },
      workers: { count: 1 },
      storage: { ephemeral: true },
    });
    const port = await serviceField(cluster, '.spec.ports[0].nodePort');
    const kubectl = await expectWorkingKubeconfig(
      cluster.name,
      `https://${await nodeAddress()}:${port}`,
    );
    // It turns ready only once it has reached the API through the `kubernetes` Service.
    await eventually(() =>
      kubectl([
        'rollout',
        'status',
        'deployment/coredns',
        '--namespace=kube-system',
        '--timeout=60s',
      ]),
    );
    await admin.deleteCluster(cluster.name);
  });
});

it.each<[DistributionName, string | undefined]>([
  ['k3s', undefined],
  ['kubernetes', 'store.example.com'],
])(
  'reaches a %s ClusterIP cluster through the host, with the hostname %s',
  async (distribution, hostname) => {
    const cluster = await createReadyCluster({
      distribution,
      exposure: { type: 'ClusterIP', hostname },
      storage: { ephemeral: true },
    });
    const serverName = hostname ?? `api.${cluster.status.namespace}.svc`;
    expect(cluster.status.endpoint).toBe(`https://${serverName}:${API_PORT}`);
    expect(
      (await admin.listServices(cluster.name, { namespace: 'default' })).items,
    ).toMatchObject([{ name: 'kubernetes' }]);

    // Nothing routes that name here, so a second Service leads to the same pod while TLS still checks the name.
    const inNamespace = `--namespace=${cluster.status.namespace}`;
    await hostKubectl([
      'expose',
      'pod/server-0',
      inNamespace,
      '--name=door',
      '--type=NodePort',
      '--port=6443',
      '--labels=door=yes',
    ]);
    const port = await hostKubectl([
      'get',
      'service/door',
      inNamespace,
      '--output=jsonpath={.spec.ports[0].nodePort}',
    ]);
    const kubectl = await kubectlFor(cluster.name);
    const via = [
      `--server=https://${await nodeAddress()}:${port}`,
      '--request-timeout=3s',
      'get',
      '--raw=/api/v1/namespaces/default',
    ];
    await eventually(async () =>
      expect(
        await kubectl([...via, `--tls-server-name=${serverName}`]),
      ).toContain('"name":"default"'),
    );
    await expect(
      kubectl([...via, '--tls-server-name=other.example.com']),
    ).rejects.toThrow('certificate is valid for');
  },
);
