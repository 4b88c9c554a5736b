import { podRowSchema } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import {
  createReadyCluster,
  eventually,
  guest,
  hostKubectl,
  type Kubectl,
  kubectlFor,
  kubectlWith,
  request,
  waitForPhase,
  withPodsHeld,
} from '../harness';

let name: string;
let namespace: string;
let kubectl: Kubectl;

const container = (id: string, extra = {}) => ({
  name: id,
  image: 'none',
  ...extra,
});
const state = (id: string, current: object, extra = {}) => ({
  name: id,
  image: 'none',
  imageID: '',
  ready: false,
  restartCount: 0,
  state: current,
  ...extra,
});
const running = { running: {} };
const up = { ready: true, started: true };
const ready = [
  { type: 'Initialized', status: 'True' },
  { type: 'Ready', status: 'True' },
];
const crashed = {
  restartCount: 4,
  lastState: {
    terminated: { exitCode: 1, finishedAt: '2026-01-01T00:00:00Z' },
  },
};

/** No kubelet runs these pods, so each keeps the status that it is given. */
const PODS: Record<
  string,
  { spec?: object; status?: object; row: [string, string, number] }
> = {
  pending: { row: ['0/1', 'Pending', 0] },
  gated: {
    spec: { schedulingGates: [{ name: 'wait' }] },
    row: ['0/1', 'SchedulingGated', 0],
  },
  'half-crashing': {
    spec: { containers: [container('a'), container('b')] },
    status: {
      phase: 'Running',
      containerStatuses: [
        state('a', running, up),
        state('b', { waiting: { reason: 'CrashLoopBackOff' } }, crashed),
      ],
    },
    row: ['1/2', 'CrashLoopBackOff', 4],
  },
  initialising: {
    spec: { initContainers: [container('i'), container('j')] },
    status: {
      initContainerStatuses: [
        state('i', { terminated: { exitCode: 0 } }),
        state('j', running, { restartCount: 2 }),
      ],
    },
    row: ['0/1', 'Init:1/2', 2],
  },
  sidecar: {
    spec: { initContainers: [container('s', { restartPolicy: 'Always' })] },
    status: {
      phase: 'Running',
      conditions: ready,
      initContainerStatuses: [state('s', running, { ...up, restartCount: 1 })],
      containerStatuses: [state('a', running, up)],
    },
    row: ['2/2', 'Running', 1],
  },
  killed: {
    status: {
      phase: 'Failed',
      containerStatuses: [
        state('a', { terminated: { exitCode: 137, signal: 9 } }),
      ],
    },
    row: ['0/1', 'Signal:9', 0],
  },
  evicted: {
    status: { phase: 'Failed', reason: 'Evicted' },
    row: ['0/1', 'Evicted', 0],
  },
};

beforeAll(async () => {
  const cluster = await createReadyCluster({
    distribution: 'kubernetes',
    storage: { ephemeral: true },
  });
  ({ name } = cluster);
  ({ namespace } = cluster.status);
  kubectl = await kubectlFor(name);
  await kubectl(['create', 'namespace', 'many']);
  await eventually(() =>
    kubectl(['get', 'serviceaccount', 'default', '--namespace=many']),
  );
  await eventually(() => kubectl(['get', 'serviceaccount', 'default']));
});

function createPods(pods: Array<{ metadata: object; spec?: object }>) {
  const items = pods.map(({ metadata, spec }) => ({
    apiVersion: 'v1',
    kind: 'Pod',
    metadata,
    spec: { schedulerName: 'nobody', containers: [container('a')], ...spec },
  }));
  return kubectl(['create', '--filename=-'], {
    input: { apiVersion: 'v1', kind: 'List', items },
  });
}

it("gives each pod's ready count, status and restarts as kubectl prints them", async () => {
  await createPods(
    Object.entries(PODS).map(([pod, { spec }]) => ({
      metadata: { name: pod },
      spec,
    })),
  );
  for (const [pod, { status = {} }] of Object.entries(PODS)) {
    await kubectl([
      'patch',
      'pod',
      pod,
      '--subresource=status',
      '--type=merge',
      '--patch',
      JSON.stringify({ status }),
    ]);
  }

  const { items } = await guest.listPods(name, { namespace: 'default' });
  const rows = Object.fromEntries(
    items
      .map(row => podRowSchema.parse(row))
      .map(row => [row.name, [row.ready, row.status, row.restarts]]),
  );
  const lines = (await kubectl(['get', 'pods', '--no-headers']))
    .trim()
    .split('\n');
  const printed = lines
    .map(line => line.split(/\s+/))
    .map(([pod, count, status, restarts]) => [
      pod,
      [count, status, Number(restarts)],
    ]);
  expect(rows).toEqual(Object.fromEntries(printed));
  expect(rows).toEqual(
    Object.fromEntries(
      Object.entries(PODS).map(([pod, { row }]) => [pod, row]),
    ),
  );
  expect(
    (await guest.listPods(name, { sort: '-restarts', limit: 1 })).items,
  ).toMatchObject([{ name: 'half-crashing' }]);
});

it('lists more pods than the tenant gives on one page', async () => {
  await createPods(
    Array.from({ length: 510 }, (_, index) => ({
      metadata: { name: `pod-${index}`, namespace: 'many' },
    })),
  );
  const page = await guest.listPods(name, {
    namespace: 'many',
    sort: '-name',
    limit: 2,
  });
  expect(page).toMatchObject({
    totalItems: 510,
    items: [{ name: 'pod-509' }, { name: 'pod-508' }],
  });
  expect((await guest.listPods(name, { node: 'elsewhere' })).totalItems).toBe(
    0,
  );
});

it('lists Services with their ports, and no nodes where there are none', async () => {
  await kubectl(['create', 'service', 'loadbalancer', 'shop', '--tcp=80:8080']);
  expect((await guest.listServices(name, { q: 'SHOP' })).items).toMatchObject([
    {
      type: 'LoadBalancer',
      clusterIp: expect.stringMatching(/^10\.53\./),
      externalAddresses: [],
      ports: [{ port: 80, targetPort: 8080, nodePort: expect.any(Number) }],
    },
  ]);
  expect(await guest.listNodes(name)).toEqual({
    items: [],
    totalItems: 0,
    pageInfo: {},
  });
});

it('issues a kubeconfig that expires when it says, and that ends with its Secret', async () => {
  const issued = await guest.createKubeconfig(name, { ttl: '15m' });
  const claims = JSON.parse(
    Buffer.from(
      String(/token: \S+?\.(\S+?)\./.exec(issued.kubeconfig)?.[1]),
      'base64url',
    ).toString(),
  );
  expect(claims.exp - claims.iat).toBe(900);
  // The API server reads its clock once for its answer, and again for the token.
  expect([0, 1, 2]).toContain(claims.exp - Date.parse(issued.expiresAt) / 1000);
  expect(issued.kubeconfig).not.toMatch(/insecure|client-key/);

  const holder = kubectlWith(issued.kubeconfig);
  expect(await holder(['auth', 'can-i', '*', '*'])).toBe('yes\n');
  await kubectl([
    'delete',
    'clusterrolebinding',
    `edge-cluster:grant-${issued.id}`,
  ]);
  await eventually(() =>
    expect(holder(['get', 'namespaces'])).rejects.toThrow('Unauthorized'),
  );
});

it('answers 503 with the cause while the tenant is down, and comes back empty from a lost ephemeral datastore', async () => {
  await withPodsHeld(name, async () => {
    await hostKubectl([
      'delete',
      'pod/datastore-0',
      'pod/server-0',
      `--namespace=${namespace}`,
    ]);
    await waitForPhase(name, 'Degraded');
    expect(
      await request('guest', 'GET', `/clusters/${name}/pods`),
    ).toMatchObject({
      status: 503,
      body: {
        error: {
          message: expect.stringMatching(/cannot be reached.*datastore-0/),
        },
      },
    });
  });
  await eventually(
    async () => {
      expect(
        (await guest.listPods(name, { namespace: 'many' })).totalItems,
      ).toBe(0);
      expect(
        (await guest.listServices(name, { q: 'kube-dns' })).totalItems,
      ).toBe(1);
      expect((await guest.getCluster(name)).status.phase).toBe('Ready');
    },
    { timeoutMs: 180_000 },
  );
});
