import type { Cluster } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import {
  admin,
  createCluster,
  createReadyCluster,
  eventually,
  GUESTS,
  hostKubectl,
  request,
  restartBackend,
  startDeleting,
  uniqueName,
  waitForPhase,
} from '../harness';
import { conditionOf, waitForReason } from '../support/status';
import { ControlPlane } from './ControlPlane';

const FIXED_CLASS = uniqueName();
const patiently = { timeoutMs: 240_000, intervalMs: 500 };

function configure(apiServer: object, more: object = {}): Promise<void> {
  const profiles = {
    edited: { serverArgs: { apiServer } },
    brief: { maxLife: '1h' },
    fixed: { storageClassName: FIXED_CLASS },
  };
  return restartBackend({
    config: { edgeCluster: { profiles, rolloutBatchSize: 2, ...more } },
  });
}

beforeAll(() => configure({}));

describe('an edit to a profile', () => {
  let planes: ControlPlane[];

  const read = () =>
    Promise.all(planes.map(({ name }) => admin.getCluster(name)));
  const servers = async () =>
    (await Promise.all(planes.map(plane => plane.pods('server')))).flat();
  const summary = (cluster: Cluster) =>
    `${cluster.status.phase} ${conditionOf(cluster, 'ConfigCurrent')?.reason}`;

  beforeAll(async () => {
    const clusters = await Promise.all(
      (['k3s', 'kubernetes', 'kubernetes', 'kubernetes'] as const).map(
        distribution => createReadyCluster({ distribution, profile: 'edited' }),
      ),
    );
    planes = clusters.map(cluster => new ControlPlane(cluster));
  });

  afterAll(() => Promise.all(planes.map(({ name }) => startDeleting(name))));

  it('stops after the first cluster if it is bad, also through a restart and a deletion', async () => {
    const before = await servers();
    const halted = Array(3).fill('Ready RolloutHalted');

    await configure({ 'no-such-flag': true });

    await eventually(
      async () =>
        expect((await read()).map(summary).sort()).toEqual([
          'Degraded Done',
          ...halted,
        ]),
      patiently,
    );
    const first = (await read()).findIndex(
      ({ status }) => status.phase === 'Degraded',
    );
    const [{ name }] = planes.splice(first, 1);
    before.splice(first, 1);
    expect((await admin.getCluster(name)).status.message).toContain(
      'no-such-flag',
    );

    await startDeleting(name);
    await configure({ 'no-such-flag': true });
    await Promise.all(planes.map(plane => plane.change({ description: 'a' })));

    expect((await read()).map(summary)).toEqual(halted);
    expect(await servers()).toEqual(before);
  });

  it('lets a cluster that it has not reached sleep and wake as it was', async () => {
    await planes[0].change({ sleeping: true }, 'Sleeping');

    await planes[0].change({ sleeping: false });

    // It asks for its turn only once it serves.
    await eventually(async () =>
      expect(summary((await read())[0])).toBe('Ready RolloutHalted'),
    );
  });

  it('reaches one cluster, and then a batch at a time, if it is good', async () => {
    planes.push(
      new ControlPlane(
        await createCluster({ distribution: 'kubernetes', profile: 'edited' }),
      ),
    );
    await waitForPhase(planes[3].name, 'Failed');
    await configure({});
    await waitForPhase(planes[3].name, 'Ready');
    const before = await servers();
    const seen: string[][] = [];

    await configure({ 'event-ttl': '2h' });

    await eventually(async () => {
      const clusters = (await admin.listClusters()).items.filter(({ name }) =>
        planes.some(plane => plane.name === name),
      );
      seen.push(clusters.map(summary));
      const now = await servers();
      expect(
        now.filter(({ uid }) => before.some(pod => pod.uid === uid)),
      ).toEqual([]);
      expect(clusters.map(summary)).toEqual(Array(4).fill('Ready Done'));
    }, patiently);
    const count = (states: string[], state: string) =>
      states.filter(each => each === state).length;
    const underWay = seen.map(states => count(states, 'Updating Done'));
    expect(Math.max(...underWay)).toBe(2);
    expect(underWay.find(Boolean)).toBe(1);
    for (const plane of planes) {
      expect(
        atob(
          await plane.kubectl([
            ...['get', 'secret/applied-config'],
            '--output=jsonpath={.data.config\\.json}',
          ]),
        ),
      ).toContain('"event-ttl":"2h"');
    }
  });
});

describe('a profile with a longest life', () => {
  it('gives it to a cluster that names none, and lets no request go beyond it', async () => {
    const { name, createdAt, expiresAt } = await createCluster({
      profile: 'brief',
      sleeping: true,
    });
    const lifeMs = Date.parse(String(expiresAt)) - Date.parse(createdAt);
    expect(Math.round(lifeMs / 60_000)).toBe(60);
    expect((await admin.getOptions()).profiles).toContainEqual(
      expect.objectContaining({ name: 'brief', maxLife: '1h' }),
    );

    const answers = await Promise.all([
      request('admin', 'PATCH', `/clusters/${name}`, { ttl: '2h' }),
      request('admin', 'PATCH', `/clusters/${name}`, { expiresAt: null }),
      request('admin', 'POST', '/clusters', {
        ...{ name: uniqueName(), owner: GUESTS },
        ...{ profile: 'brief', ttl: '61m' },
      }),
    ]);

    for (const { status, body } of answers) {
      expect(status).toBe(400);
      expect(body.error.message).toContain('lives at most 1h');
    }
  });
});

describe('a storage class whose volumes cannot grow', () => {
  const input = {
    apiVersion: 'storage.k8s.io/v1',
    kind: 'StorageClass',
    metadata: { name: FIXED_CLASS },
    provisioner: 'sandbox.edgecluster.dev/local-folder',
  };

  afterAll(() => hostKubectl(['delete', '--filename=-'], { input }));

  it('is named, while the cluster serves on, and the size can be taken back', async () => {
    await hostKubectl(['create', '--filename=-'], { input });
    const plane = new ControlPlane(
      await createReadyCluster({ profile: 'fixed' }),
    );
    const pods = await plane.pods();

    await admin.updateCluster(plane.name, { storage: { size: '3Gi' } });

    const { status } = await waitForReason(plane.name, 'VolumeNotExpandable');
    expect(status.message).toContain('Set storage.size back to 2Gi');
    await plane.change({ storage: { size: '2Gi' } });
    expect(await plane.pods()).toEqual(pods);
  });
});

describe('a version two minors ahead', () => {
  it('is refused, also from a cluster that is asleep', async () => {
    const versions = ['v1.33.4', 'v1.35.0'].map(version => ({ version }));
    await configure({}, { distributions: { kubernetes: { versions } } });
    const { name } = await createCluster({
      distribution: 'kubernetes',
      sleeping: true,
    });

    const { status, body } = await request(
      'admin',
      'PATCH',
      `/clusters/${name}`,
      { version: 'v1.35.0' },
    );

    expect(status).toBe(400);
    expect(body.error.message).toContain('must reach v1.34 before v1.35.0');
  });
});
