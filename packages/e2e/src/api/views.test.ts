import {
  clusterSignalChannel,
  FLEET_SIGNAL_CHANNEL,
  nodeDetailsSchema,
  parseQuantity,
  podDetailsSchema,
  podRowSchema,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { setTimeout as sleep } from 'node:timers/promises';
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
import { listen } from './listen';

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

function create(...objects: object[]) {
  const items = objects.map(object => ({ apiVersion: 'v1', ...object }));
  return kubectl(['create', '--validate=false', '--filename=-'], {
    input: { apiVersion: 'v1', kind: 'List', items },
  });
}

function createPods(pods: Array<{ metadata: object; spec?: object }>) {
  const items = pods.map(({ metadata, spec }) => ({
    kind: 'Pod',
    metadata,
    spec: { schedulerName: 'nobody', containers: [container('a')], ...spec },
  }));
  return create(...items);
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

it("gives a pod's containers, conditions and own Events", async () => {
  const pod = { namespace: 'default', name: 'half-crashing' };
  const { metadata } = await kubectl.json<{ metadata: { uid: string } }>([
    'get',
    `pod/${pod.name}`,
  ]);
  await create(
    ...[metadata.uid, 'an-earlier-pod'].map(uid => ({
      kind: 'Event',
      metadata: { name: uid },
      involvedObject: { kind: 'Pod', ...pod, uid },
      reason: 'BackOff',
    })),
  );

  expect(podDetailsSchema.parse(await guest.getPod(name, pod))).toMatchObject({
    status: 'CrashLoopBackOff',
    containers: [
      { name: 'a', state: 'Running', ready: true },
      { name: 'b', state: 'Waiting', restarts: 4, previous: { exitCode: 1 } },
    ],
    events: [{ name: metadata.uid, reason: 'BackOff' }],
  });
  expect(await guest.getPod(name, { ...pod, name: 'sidecar' })).toMatchObject({
    conditions: ready,
  });
});

it.each([
  ['pods/default/none', 404, 'has no pod named "none"'],
  ['pods/default/No,Name', 400, 'must be a Kubernetes name'],
  ['nodes/none', 404, 'has no node named "none"'],
  ['pods/default/pending/logs', 409, 'has not started: its pod is on no node'],
  ['pods/default/sidecar/logs?previous=true', 409, 'has no previous run'],
  ['pods/default/sidecar/logs?container=z', 404, 'It has s, a.'],
])('refuses %s with %d', async (path, status, words) => {
  expect(
    await request('guest', 'GET', `/clusters/${name}/${path}`),
  ).toMatchObject({
    status,
    body: { error: { message: expect.stringContaining(words) } },
  });
});

it('lists more pods than the tenant gives on one page', async () => {
  await createPods(
    Array.from({ length: 510 }, (_, index) => ({
      metadata: { name: `pod-${index}`, namespace: 'many' },
    })),
  );
  await eventually(async () => {
    const page = await guest.listPods(name, {
      namespace: 'many',
      sort: '-name',
      limit: 2,
    });
    expect(page).toMatchObject({
      totalItems: 510,
      items: [{ name: 'pod-509' }, { name: 'pod-508' }],
    });
  });
  expect((await guest.listPods(name, { node: 'elsewhere' })).totalItems).toBe(
    0,
  );
});

it('follows a long list of pods as they come, change and go', async () => {
  await createPods(
    Array.from({ length: 500 }, (_, index) => ({
      metadata: { name: `more-${index}`, namespace: 'many' },
    })),
  );
  const lists = async () => {
    const metrics = await kubectl(['get', '--raw=/metrics']);
    return Number(
      /^apiserver_request_total\{code="200".*resource="pods",scope="cluster".*verb="LIST".* (\d+)$/m.exec(
        metrics,
      )?.[1],
    );
  };
  const shown = async (q: string) =>
    (await guest.listPods(name, { q })).items.map(({ status }) => status);
  await eventually(async () => {
    expect(await shown('more-499')).toEqual(['Pending']);
  });
  const listsBefore = await lists();

  await createPods([{ metadata: { name: 'late' } }]);
  await eventually(async () =>
    expect(await shown('late')).toEqual(['Pending']),
  );
  await kubectl([
    'patch',
    'pod/late',
    '--subresource=status',
    '--type=merge',
    '--patch={"status":{"phase":"Failed","reason":"Evicted"}}',
  ]);
  await eventually(async () =>
    expect(await shown('late')).toEqual(['Evicted']),
  );
  await kubectl(['delete', 'pod/late', '--wait=false']);
  await eventually(async () => expect(await shown('late')).toEqual([]));
  // Reading these pods again would take three pages.
  expect((await lists()) - listsBefore).toBeLessThan(3);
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

it("counts a Service's ready endpoints", async () => {
  await create({
    apiVersion: 'discovery.k8s.io/v1',
    kind: 'EndpointSlice',
    metadata: {
      name: 'shop-extra',
      labels: { 'kubernetes.io/service-name': 'shop' },
    },
    addressType: 'IPv4',
    endpoints: [true, false, true].map((isReady, index) => ({
      addresses: [`10.52.9.${index + 1}`],
      conditions: { ready: isReady },
    })),
  });
  await eventually(async () => {
    expect(
      (await guest.listServices(name, { sort: '-endpoints', limit: 1 })).items,
    ).toMatchObject([{ name: 'shop', endpoints: { ready: 2, total: 3 } }]);
  });
});

describe('with a node that has no kubelet and no address', () => {
  const renewTime = new Date().toISOString().replace('Z', '000Z');
  const asks = (id: string, cpu: string, extra = {}) =>
    container(id, {
      resources: { requests: { cpu, memory: '1Mi' } },
      ...extra,
    });

  beforeAll(async () => {
    await create(
      {
        kind: 'Node',
        metadata: { name: 'till' },
        spec: { taints: [{ key: 'a', value: 'b', effect: 'NoSchedule' }] },
        status: {
          capacity: { cpu: '4', memory: '2Gi', pods: '20' },
          allocatable: { cpu: '3500m', memory: '1Gi', pods: '20' },
          conditions: [{ type: 'Ready', status: 'True' }],
          nodeInfo: { kernelVersion: '6.1' },
        },
      },
      {
        apiVersion: 'coordination.k8s.io/v1',
        kind: 'Lease',
        metadata: { name: 'till', namespace: 'kube-node-lease' },
        spec: { renewTime },
      },
    );
    const spec = {
      nodeName: 'till',
      initContainers: [
        asks('s', '100m', { restartPolicy: 'Always' }),
        asks('i', '1'),
      ],
      containers: [asks('a', '200m')],
    };
    const statuses = {
      placed: { containerStatuses: [state('a', running, up)] },
      finished: { phase: 'Succeeded' },
    };
    for (const [pod, status] of Object.entries(statuses)) {
      await createPods([{ metadata: { name: pod, namespace: 'many' }, spec }]);
      await kubectl([
        'patch',
        `pod/${pod}`,
        '--namespace=many',
        '--subresource=status',
        '--type=merge',
        `--patch=${JSON.stringify({ status })}`,
      ]);
    }
  });

  afterAll(() => kubectl(['delete', 'node/till']));

  it('gives its size, details and last renewal, and counts it', async () => {
    const row = { cpu: 4, memory: 2 ** 31, maxPods: 20, lastSeenAt: renewTime };
    await eventually(async () => {
      expect(
        (await guest.listNodes(name, { sort: 'cpu' })).items,
      ).toMatchObject([row]);
    });
    expect(
      nodeDetailsSchema.parse(await guest.getNode(name, 'till')),
    ).toMatchObject({
      ...row,
      taints: expect.arrayContaining(['a=b:NoSchedule']),
      system: { kernelVersion: '6.1' },
    });
    await eventually(async () =>
      expect(await guest.countNodes([name, 'none'])).toEqual({
        clusters: { [name]: { ready: 1, total: 1 } },
      }),
    );
  });

  it('adds up what its unfinished pods ask for as kubectl does', async () => {
    // The cluster's own DaemonSets may add pods meanwhile.
    await eventually(
      async () => {
        const described = await kubectl(['describe', 'node/till']);
        const figure = (pattern: RegExp) =>
          parseQuantity(String(pattern.exec(described)?.[1]));
        expect(await guest.getCapacity(name)).toEqual({
          cpu: {
            allocatable: 3.5,
            requested: expect.closeTo(Number(figure(/^ +cpu +(\S+) \(/m))),
          },
          memory: {
            allocatable: 2 ** 30,
            requested: figure(/^ +memory +(\S+) \(/m),
          },
          pods: { allocatable: 20, requested: figure(/\((\d+) in total\)/) },
        });
      },
      { timeoutMs: 30_000 },
    );
  });

  it('says that its kubelet cannot be reached for a log', async () => {
    expect(
      await request('guest', 'GET', `/clusters/${name}/pods/many/placed/logs`),
    ).toMatchObject({
      status: 503,
      body: {
        error: { message: expect.stringMatching(/"till".*reach its kubelet/) },
      },
    });
  });
});

it('totals the fleet', async () => {
  const { totalClusters, phases, hosts } = await guest.getFleet();
  expect(totalClusters).toBeGreaterThan(0);
  expect(Object.values(phases).reduce((sum, count) => sum + count)).toBe(
    totalClusters,
  );
  expect(hosts).toMatchObject([{ available: true, clusters: totalClusters }]);
});

it('signals a change inside within 2 s, and a change of the cluster, with no data', async () => {
  const cluster = await listen(clusterSignalChannel(name));
  const fleet = await listen(FLEET_SIGNAL_CHANNEL);
  const within = { timeoutMs: 2_000, intervalMs: 20 };
  try {
    await guest.listServices(name);
    // Past the signal with which a watch starts.
    await sleep(1_500);
    cluster.heard.length = 0;
    await kubectl(['delete', 'endpointslice/shop-extra']);
    await eventually(
      () => expect(cluster.heard).toContainEqual({ part: 'services' }),
      within,
    );

    await guest.updateCluster(name, { description: 'Signalled' });
    await eventually(() => {
      expect(cluster.heard).toContainEqual({ part: 'cluster' });
      expect(fleet.heard).toContainEqual({ part: 'cluster' });
    }, within);
  } finally {
    cluster.close();
    fleet.close();
  }
  await waitForPhase(name, 'Ready');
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
    await eventually(
      async () => {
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
      },
      { timeoutMs: 45_000 },
    );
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
