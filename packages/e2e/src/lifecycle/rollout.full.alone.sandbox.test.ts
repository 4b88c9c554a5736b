import type { Cluster } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import {
  admin,
  createCluster,
  createReadyCluster,
  eventually,
  restartBackend,
  startDeleting,
  waitForPhase,
} from '../harness';
import { conditionOf } from '../support/status';
import { ControlPlane } from './ControlPlane';

const patiently = { timeoutMs: 240_000, intervalMs: 500 };

function configure(apiServer: object): Promise<void> {
  const profiles = { edited: { serverArgs: { apiServer } } };
  return restartBackend({
    config: { edgeCluster: { profiles, rolloutBatchSize: 2 } },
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
