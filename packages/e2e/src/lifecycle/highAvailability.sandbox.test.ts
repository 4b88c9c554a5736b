import {
  admin,
  createReadyCluster,
  eventually,
  startDeleting,
  waitForPhase,
  slowStoryOn,
} from '../harness';
import { LEASE_WEBHOOK } from '../support/deadWebhook';
import { conditionOf, waitForReason } from '../support/status';
import { ControlPlane, versionsOf, type HostPod } from './ControlPlane';
import { BULK, Writer } from './Writer';

const MEMBERS = ['datastore-0', 'datastore-1', 'datastore-2'];
// What client-go and most SDKs are prepared to retry.
const PATIENCE_OF_A_CLIENT = 5;

function fewestReady(seen: HostPod[][], component: string): number {
  return Math.min(
    ...seen.map(
      pods =>
        pods.filter(
          ({ name, isReady }) => isReady && name.startsWith(component),
        ).length,
    ),
  );
}

// The tests of a distribution tell one story, in order, and a client writes throughout.
describe.each(slowStoryOn('k3s'))('a %s cluster', distribution => {
  let plane: ControlPlane;
  let writer: Writer;
  let newest: string;

  const apiEndpoints = async () =>
    (
      await writer.kubectl([
        ...['get', 'endpointslice/kubernetes'],
        '--output=jsonpath={.endpoints[*].addresses[*]}',
      ])
    ).split(' ');

  const memberStatuses = () =>
    Promise.all(MEMBERS.map((_, ordinal) => plane.memberStatus(ordinal)));

  const leaderName = async () =>
    MEMBERS[(await memberStatuses()).findIndex(({ isLeader }) => isLeader)];

  beforeAll(async () => {
    const versions = await versionsOf(distribution);
    [newest] = versions;
    plane = new ControlPlane(
      await createReadyCluster({
        distribution,
        version: versions[1],
        storage: { size: '512Mi' },
      }),
    );
    writer = await Writer.for(plane.name);
    writer.start();
  });

  afterAll(() => Promise.all([writer.stop(), startDeleting(plane.name)]));

  it('grows from one server to three, in place', async () => {
    const [first] = await plane.members();

    const seen = await plane.watchPods(() => plane.change({ servers: 3 }));

    expect(await plane.members()).toMatchObject(
      MEMBERS.map(name => ({ name, isLearner: false })),
    );
    expect((await plane.members())[0].id).toBe(first.id);
    expect(fewestReady(seen, 'server')).toBe(1);
    expect((await admin.getCluster(plane.name)).status).toMatchObject({
      servers: { desired: 3, ready: 3 },
      datastore: { members: 3, ready: 3 },
    });
    expect(await writer.lost()).toEqual([]);
  });

  it('asks the host to spread its pods, and says that one node cannot', async () => {
    const term = await plane.kubectl([
      ...['get', 'pod/datastore-0', 'pod/server-0'],
      '--output=jsonpath={..podAntiAffinity..topologyKey}',
    ]);

    expect(term.match(/kubernetes.io\/hostname/g)).toHaveLength(2);
    expect(
      conditionOf(await admin.getCluster(plane.name), 'SpreadOverNodes'),
    ).toMatchObject({ status: 'False', reason: 'SharedNode' });
  });

  it('gives nodes an address for each server, where they need one', async () => {
    const addresses = await apiEndpoints();
    const services = await plane.names('services');

    expect(addresses).toHaveLength(distribution === 'k3s' ? 3 : 1);
    expect(services).toHaveLength(distribution === 'k3s' ? 5 : 2);
    for (const address of addresses) {
      const server = `--server=https://${address}:7443`;
      expect(await writer.kubectl([server, 'get', '--raw=/readyz'])).toBe('ok');
    }
  });

  it.each(['datastore', 'server'])(
    'lets a drain take one %s pod, and not a second',
    async component => {
      const evict = (ordinal: number, query: string = '') => {
        const name = `${component}-${ordinal}`;
        const path = `/api/v1/namespaces/${plane.namespace}/pods/${name}/eviction`;
        return plane.kubectl(
          ['create', `--raw=${path}${query}`, '--filename=-'],
          {
            input: {
              apiVersion: 'policy/v1',
              kind: 'Eviction',
              metadata: { name },
            },
          },
        );
      };
      const pods = await plane.pods(`${component}-1`);

      await eventually(() => evict(1));

      await expect(evict(2, '?dryRun=All')).rejects.toThrow(
        'disruption budget',
      );
      await plane.waitForSuccessors(pods);
      expect(await writer.lost()).toEqual([]);
    },
  );

  it("loses nothing when the datastore's leader, and then a server, is killed", async () => {
    for (const name of [await leaderName(), 'server-0']) {
      const pods = await plane.pods(name);
      await plane.kill(name);
      expect(await writer.lost()).toEqual([]);
      await plane.waitForSuccessors(pods);
    }
    expect(await writer.lost()).toEqual([]);
  });

  it('returns unaided, at new addresses, when all its pods are killed at once', async () => {
    const [pods, members] = await Promise.all([plane.pods(), plane.members()]);

    await plane.kill(...pods.map(({ name }) => name));

    await plane.waitForSuccessors(pods);
    const kept = (await plane.pods()).filter(
      ({ ip }, index) => ip === pods[index].ip,
    );
    expect(kept).toEqual([]);
    expect(await plane.members()).toEqual(members);
    expect(await writer.lost()).toEqual([]);
  });

  it('replaces a member whose volume is lost', async () => {
    const [before, pods] = await Promise.all([
      plane.members(),
      plane.pods('datastore-0'),
    ]);

    await plane.loseVolume('datastore-0');

    await plane.waitForSuccessors(pods);
    const [replaced, ...others] = await plane.members();
    expect(replaced).toMatchObject({ name: 'datastore-0', isLearner: false });
    expect(replaced.id).not.toBe(before[0].id);
    expect(others).toEqual(before.slice(1));
    expect(await writer.lost()).toEqual([]);
  });

  it('defragments its members one at a time', async () => {
    const bulk = Array.from({ length: 20 }, (_, n) => `bulk-${n}`);
    const write = (name: string) =>
      eventually(async () =>
        expect([201, 409]).toContain(await writer.write(name, BULK)),
      );
    for (const name of bulk) {
      await write(name);
    }
    await writer.kubectl(['delete', 'configmaps', '--wait=false', ...bulk]);
    await plane.compact();

    await eventually(
      async () => {
        await plane.change({ description: `${Date.now()}` });
        for (const { fileBytes } of await memberStatuses()) {
          expect(fileBytes).toBeLessThan(15 * BULK.length);
        }
      },
      { timeoutMs: 120_000, intervalMs: 2_000 },
    );

    const logs = await Promise.all(
      MEMBERS.map(name => plane.kubectl(['logs', name, '--timestamps'])),
    );
    const turns = logs
      .flatMap(log => log.split('\n'))
      .sort()
      .flatMap(
        line => line.match(/(starting|finished)(?= defragment")/)?.[0] ?? [],
      );
    expect(turns.join(' ')).toMatch(/^(starting finished ?){3,}$/);
    expect(await writer.lost()).toEqual([]);
  });

  it('is upgraded with no outage for a client that retries', async () => {
    const serverVersion = async () =>
      JSON.parse(await writer.kubectl(['get', '--raw=/version'])).minor;
    expect(await serverVersion()).toBe('33');
    writer.mostFailures = 0;

    const seen = await plane.watchPods(() => plane.change({ version: newest }));

    expect(fewestReady(seen, 'server')).toBe(2);
    expect(writer.mostFailures).toBeLessThan(PATIENCE_OF_A_CLIENT);
    expect(await serverVersion()).toBe('34');
    expect((await admin.getCluster(plane.name)).status.version).toBe(newest);
    expect(await writer.lost()).toEqual([]);
  });

  it('is not Ready while a webhook keeps its controllers from their Leases', async () => {
    await writer.kubectl(['create', '--filename=-'], { input: LEASE_WEBHOOK });

    const { status } = await waitForReason(plane.name, 'LeaseRefused');

    expect(status.message).toContain('leases.example.com');
    await eventually(() =>
      writer.kubectl(['delete', '--ignore-not-found', '--filename=-'], {
        input: LEASE_WEBHOOK,
      }),
    );
    await waitForPhase(plane.name, 'Ready');
  });

  it('shrinks to one server, and leaves nothing of the others', async () => {
    const seen = await plane.watchPods(() => plane.change({ servers: 1 }));

    expect(fewestReady(seen, 'server')).toBeGreaterThan(0);
    expect(await plane.members()).toMatchObject([{ name: 'datastore-0' }]);
    expect(await writer.lost()).toEqual([]);
    await eventually(async () =>
      expect(await plane.names('pods,pvc,pdb,services')).toEqual([
        ...['datastore-0', 'server-0', 'data-datastore-0', 'api', 'datastore'],
      ]),
    );
    const { endpoint } = (await admin.getCluster(plane.name)).status;
    expect(await apiEndpoints()).toEqual([new URL(String(endpoint)).hostname]);
  });

  it('reports the loss of its only volume, and does not start empty', async () => {
    await plane.loseVolume('datastore-0');

    await waitForReason(plane.name, 'DataLost');
    const pods = await plane.pods('datastore');
    await plane.kill('datastore-0');
    await eventually(async () =>
      expect(await plane.kubectl(['logs', 'datastore-0'])).toContain(
        "couldn't find local name",
      ),
    );

    expect(await plane.pods('datastore')).not.toEqual(pods);
    const { status } = await waitForReason(plane.name, 'DataLost');
    expect(status.message).toContain('lost the data of datastore-0');
    await waitForPhase(plane.name, 'Degraded');
  });
});
