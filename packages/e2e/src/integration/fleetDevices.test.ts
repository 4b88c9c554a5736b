import { setTimeout as sleep } from 'node:timers/promises';
import {
  clusterInspectPermission,
  clusterListPermission,
  type FleetNodeQuery,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import {
  admin,
  clientFor,
  createCluster,
  deleteCluster,
  eventually,
  guest,
  GUESTS,
  hostKubectl,
  kubectlFor,
  PLATFORM,
  request,
  RETAIL,
  SYSTEM_NAMESPACE,
  uniqueName,
  waitForPhase,
  type Kubectl,
} from '../harness';
import { addNodes, nodeReads, reportNode } from '../support/madeUpNodes';
import { putNode } from './support/host';
import { offering, usePodRunner, VERSIONS } from './support/PodRunner';
import { patiently } from './support/RigCluster';
import { reachDatastores } from './support/reachDatastores';
import {
  deniedPermissions,
  notifications,
  readTable,
  restartPlugin,
  startPlugin,
  stopTestBackend,
} from './support/testBackend';

const GRACE_MS = 5_000;
const [OLD, NEW] = [...VERSIONS].sort();

// A controller manager would mark the made-up nodes as not Ready.
const runner = usePodRunner();
runner.withoutControllers = true;

const [north, south] = ['north', 'south'].map(name => uniqueName(name));
const kubectl: Record<string, Kubectl> = {};

const rows = async (query?: FleetNodeQuery) =>
  (await admin.listFleetNodes(query)).items;
const names = async (query?: FleetNodeQuery) =>
  (await rows(query)).map(({ name }) => name);
const devicesOf = async (name: string) =>
  (await admin.getCluster(name)).status.devices;
const told = () =>
  notifications
    .filter(({ payload }) => payload.topic === 'Device health')
    .map(({ recipients, payload }) => [
      (recipients as { entityRef: string }).entityRef,
      payload.title,
    ]);

async function historyOf(name: string): Promise<string[]> {
  const { items } = await admin.listEvents(name, { source: 'change' });
  return items
    .filter(({ reason }) => /^Device/.test(reason))
    .map(({ message }) => message.replace('edge-cluster saw ', ''))
    .reverse();
}

beforeAll(async () => {
  reachDatastores();
  await putNode('node');
  await startPlugin({
    distributions: offering(),
    deviceGraceTime: `${GRACE_MS / 1000}s`,
  });
  await createCluster({
    name: north,
    version: NEW,
    labels: { region: 'north' },
  });
  await createCluster({
    name: south,
    version: OLD,
    owner: RETAIL,
    access: [{ subject: GUESTS, role: 'edit', namespaces: ['tills'] }],
  });
  for (const name of [north, south]) {
    await patiently(async () => void (kubectl[name] = await kubectlFor(name)));
  }
  await addNodes(kubectl[north], {
    'till-1': { version: NEW, labels: { role: 'till' } },
    'till-2': { version: OLD, labels: { role: 'till' } },
  });
  await addNodes(kubectl[south], { kiosk: { version: OLD } });
}, 600_000);

describe('the list of nodes', () => {
  it('has a row for each node of each cluster', async () => {
    await eventually(async () => expect(await names()).toHaveLength(3));
    expect(await admin.listFleetNodes()).toMatchObject({
      items: [
        {
          cluster: north,
          name: 'till-1',
          type: 'device',
          ready: true,
          offline: false,
          labels: { role: 'till' },
        },
        { cluster: north, name: 'till-2', version: OLD, lag: 'minor' },
        { cluster: south, name: 'kiosk' },
      ],
      totalItems: 3,
      truncatedClusters: [],
      unknownClusters: [],
    });
    expect((await rows()).filter(({ stale }) => stale)).toEqual([]);
  });

  it.each<[FleetNodeQuery, string[]]>([
    [{ ready: false }, []],
    [{ ready: true, cluster: south }, ['kiosk']],
    [{ lag: 'any' }, ['till-2']],
    [{ lag: 'patch' }, []],
    [{ lag: 'none' }, ['till-1', 'kiosk']],
    [{ type: 'worker' }, []],
    [{ labelSelector: '!role' }, ['kiosk']],
    [{ clusterSelector: 'region=north', sort: '-name' }, ['till-2', 'till-1']],
    [{ q: 'KIO' }, ['kiosk']],
  ])('filters by %j', async (query, expected) => {
    expect(await names(query)).toEqual(expected);
  });

  it('pages', async () => {
    const { pageInfo } = await admin.listFleetNodes({ limit: 2 });
    expect(await names({ cursor: pageInfo.nextCursor })).toEqual(['kiosk']);
  });

  it.each([
    ['/nodes?ready=maybe', 'ready'],
    ['/nodes?lag=far', 'lag'],
    ['/nodes?cluster=No/Name', 'cluster'],
    ['/nodes?labelSelector=a=(', 'labelSelector'],
    ['/nodes?clusterSelector=a=(', 'clusterSelector'],
    ['/nodes?sort=labels', 'sort'],
    ['/clusters?version=v1.34.3+k3s1', 'version'],
    ['/node-counts?clusters=a,B', 'clusters'],
    [`/node-counts?clusters=${Array(101).fill('a')}`, 'clusters'],
  ])('refuses %s', async (path, field) => {
    expect(await request('admin', 'GET', path)).toMatchObject({
      status: 400,
      body: {
        error: { message: expect.stringContaining(`Invalid query. ${field}`) },
      },
    });
  });

  it('shows a caller only the clusters whose nodes it may see', async () => {
    // The guest may see one namespace of the other cluster.
    expect((await guest.listFleetNodes()).totalItems).toBe(2);
    expect(await guest.countNodes([north, south])).toEqual({
      clusters: { [north]: { ready: 2, total: 2 } },
    });
    expect((await clientFor('contractor').listFleetNodes()).items).toEqual([]);
  });

  it.each([clusterInspectPermission, clusterListPermission])(
    'shows none if the policy denies $name',
    async ({ name }) => {
      deniedPermissions.add(name);
      const page = await guest
        .listFleetNodes()
        .finally(() => deniedPermissions.clear());
      expect(page.items).toEqual([]);
    },
  );

  it('asks no tenant, and writes nothing for heartbeats', async () => {
    const stored = async () => [
      readTable('last_known_nodes'),
      await hostKubectl([
        'get',
        'edgeclusters',
        `--namespace=${SYSTEM_NAMESPACE}`,
        '--output=jsonpath={..status.writeCount}',
      ]),
      await historyOf(north),
    ];
    await eventually(async () =>
      expect(await devicesOf(north)).toMatchObject({ ready: 2 }),
    );
    const before = await stored();
    for (let beat = 0; beat < 3; beat++) {
      await reportNode(kubectl[north], 'till-1', { version: NEW });
      await sleep(1_000);
    }
    expect(await stored()).toEqual(before);

    const reads = await nodeReads(kubectl[north]);
    await Promise.all([rows(), admin.countNodes([north])]);
    expect(reads).toBeGreaterThan(0);
    expect(await nodeReads(kubectl[north])).toBe(reads);
  });
});

it('filters clusters by version', async () => {
  const having = async (version: string) =>
    (await admin.listClusters({ version })).items.map(({ name }) => name);
  expect(await having(NEW)).toEqual([north]);
  expect(await having(OLD.slice(0, 5))).toEqual([south]);
  expect(await having('v1.3')).toEqual([]);
});

describe('an outage', () => {
  it('shows after the grace time, and its owners are told', async () => {
    await reportNode(kubectl[north], 'till-1', { ready: false });
    await eventually(async () =>
      expect(await rows({ ready: false })).toMatchObject([
        { name: 'till-1', offline: false },
      ]),
    );
    await eventually(() =>
      expect(told()).toEqual([
        [GUESTS, `The cluster ${north} has offline devices`],
      ]),
    );

    expect(await names({ offline: true })).toEqual(['till-1']);
    expect(await devicesOf(north)).toMatchObject({
      total: 2,
      ready: 1,
      offline: 1,
    });
    expect((await admin.getFleet()).withOfflineDevices).toBe(1);
    expect(
      (await admin.listClusters({ offlineDevices: true })).items,
    ).toMatchObject([{ name: north }]);
  });

  it('is not told again by a new backend, which gives the all-clear for a return that it missed', async () => {
    await restartPlugin();
    await sleep(GRACE_MS + 1_000);
    await stopTestBackend();
    await reportNode(kubectl[north], 'till-1', { ready: true });
    await restartPlugin();

    await patiently(async () =>
      expect(told().slice(1)).toEqual([
        [GUESTS, `The cluster ${north} no longer has offline devices`],
      ]),
    );
    expect(await devicesOf(north)).toEqual({ total: 2, ready: 2, offline: 0 });
    expect((await historyOf(north)).slice(-2)).toEqual([
      'the device till-1 go offline',
      'the device till-1 return',
    ]);
  });
});

describe('a cluster whose API is down', () => {
  it('keeps its rows with their age, also over a restart, and blames no device', async () => {
    const { namespace } = (await admin.getCluster(south)).status;
    await reportNode(kubectl[south], 'kiosk', { ready: false });
    await eventually(
      async () => expect(await names({ ready: false })).toEqual(['kiosk']),
      { intervalMs: 50 },
    );
    runner.holds = ({ metadata }) => metadata.namespace === namespace;
    await hostKubectl([
      'delete',
      'pod/server-0',
      `--namespace=${namespace}`,
      '--wait=false',
    ]);
    await eventually(async () =>
      expect(await rows({ cluster: south })).toMatchObject([{ stale: true }]),
    );
    const [{ observedAt }] = await rows({ cluster: south });
    await restartPlugin();
    await sleep(GRACE_MS + 1_000);

    expect(Date.now() - Date.parse(String(observedAt))).toBeGreaterThan(
      GRACE_MS,
    );
    expect(await rows({ cluster: south })).toMatchObject([
      { name: 'kiosk', stale: true, observedAt, offline: false },
    ]);
    expect((await admin.countNodes([south])).clusters[south]).toEqual({
      ready: 0,
      total: 1,
      stale: true,
      observedAt,
    });
    expect(told()).toHaveLength(2);
  });

  it('raises the alarm a grace time after it is back', async () => {
    runner.holds = () => false;
    await patiently(async () =>
      expect((await rows({ cluster: south }))[0].stale).toBeUndefined(),
    );
    expect(await names({ offline: true })).toEqual([]);
    await eventually(() =>
      expect(told()[2]).toEqual([
        RETAIL,
        `The cluster ${south} has offline devices`,
      ]),
    );
  });

  it('keeps the alarm while it sleeps, until the device is retired', async () => {
    await admin.updateCluster(south, { sleeping: true }, { acceptLoss: true });
    await waitForPhase(south, 'Sleeping');
    expect(await rows({ cluster: south })).toMatchObject([
      { offline: true, stale: true },
    ]);
    expect(told()).toHaveLength(3);

    await admin.retireNode(south, 'kiosk');

    await eventually(() =>
      expect(told()[3]).toEqual([
        RETAIL,
        `The cluster ${south} no longer has offline devices`,
      ]),
    );
    expect(await rows({ cluster: south })).toEqual([]);
    expect(await historyOf(south)).toEqual([
      'the device kiosk join',
      'the device kiosk go offline',
      'the device kiosk leave the cluster',
    ]);
    expect(told().flat()).not.toContain(PLATFORM);
  });

  it('is forgotten once it is deleted', async () => {
    await deleteCluster(south);
    await eventually(() =>
      expect(readTable('last_known_nodes')).toHaveLength(1),
    );
  });
});

describe('a device whose Node a rotation has taken', () => {
  it('raises the alarm, also over a restart of the backend', async () => {
    await admin.rotateKeys(north, { acceptLoss: true });
    await patiently(async () =>
      expect(await rows()).toMatchObject([
        { name: 'till-1', ready: false, missing: true },
        { name: 'till-2', ready: false, missing: true },
      ]),
    );
    await restartPlugin();

    await patiently(async () =>
      expect(told().slice(4)).toEqual([
        [GUESTS, `The cluster ${north} has offline devices`],
      ]),
    );
    expect(await devicesOf(north)).toMatchObject({ total: 2, offline: 2 });
  });

  it('counts until it enrols again, or is retired with force', async () => {
    await addNodes(await kubectlFor(north), { 'till-1': { version: NEW } });
    await admin.retireNode(north, 'till-2', { force: true });

    await patiently(async () =>
      expect(told().slice(5)).toEqual([
        [GUESTS, `The cluster ${north} no longer has offline devices`],
      ]),
    );
    expect(await devicesOf(north)).toEqual({ total: 1, ready: 1, offline: 0 });
    expect((await rows()).map(({ missing }) => missing)).toEqual([undefined]);
  });
});
