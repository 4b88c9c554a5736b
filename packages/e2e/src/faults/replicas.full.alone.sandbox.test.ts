import { setTimeout as sleep } from 'node:timers/promises';
import type { Cluster } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { withPostgres } from '@edge-cluster/dev';
import {
  admin,
  bodyOf,
  createCluster,
  createReadyCluster,
  deleteCluster,
  eventually,
  GUESTS,
  isOnHost,
  stopBackend,
  uniqueName,
  waitForDeletions,
  waitForPhase,
} from '../harness';
import { ControlPlane } from '../lifecycle/ControlPlane';
import {
  BackendProcess,
  SPARE_PORT,
  STACK_PORT,
} from '../support/BackendProcess';
import {
  SECOND_HOST,
  startSecondHost,
  stopSecondHost,
} from '../support/secondHost';
import { leaseHolder } from './leases';
import { expectNoOrphans } from './orphans';
import { chance, SEED } from './seed';
import { Witness } from './Witness';

// The tests tell one story, in order. The harness calls the follower.
describe(`two backends on one PostgreSQL (seed ${SEED})`, () => {
  const finished = Promise.withResolvers<void>();
  let postgres: Promise<void>;
  let database: object;
  let leader: BackendProcess;
  let follower: BackendProcess;
  let witness: Witness;

  /** Gives the Lease's holder once that is the backend on the spare port. */
  async function startBoth(): Promise<string> {
    await follower?.stop();
    leader = await BackendProcess.start({ port: SPARE_PORT, database });
    const holder = await eventually(async () => {
      const identity = await leaseHolder();
      expect(identity).not.toBe('');
      return identity;
    });
    follower = await BackendProcess.start({ port: STACK_PORT, database });
    return holder;
  }

  const expectTakeover = (former: string) =>
    eventually(async () => expect(await leaseHolder()).not.toBe(former));

  beforeAll(async () => {
    await waitForDeletions();
    await startSecondHost();
    await stopBackend();
    const connection = await new Promise((resolve, reject) => {
      postgres = withPostgres(text => {
        resolve(text);
        return finished.promise;
      }).catch(reject);
    });
    database = { client: 'pg', connection };
    await startBoth();
    witness = await Witness.of(await createReadyCluster());
  });
  afterEach(expectNoOrphans);
  afterAll(async () => {
    await witness?.close();
    await deleteCluster(witness.cluster.name).finally(async () => {
      await Promise.all([leader.stop(), follower.stop()]);
      finished.resolve();
      await postgres;
    });
  });

  it('make one cluster of 20 simultaneous creates of a name on two hosts', async () => {
    const name = uniqueName();
    const hosts = ['default', SECOND_HOST];

    const answers = await Promise.all(
      Array.from({ length: 20 }, (_, index) =>
        [leader, follower][index % 2].request<Cluster>('POST', '/clusters', {
          name,
          owner: GUESTS,
          host: hosts[Math.floor(index / 2) % 2],
        }),
      ),
    );

    expect(answers.map(({ status }) => status).sort()).toEqual([
      202,
      ...Array(19).fill(409),
    ]);
    const { id, host } = answers.filter(({ status }) => status === 202)[0].body;
    expect(await waitForPhase(name, 'Ready')).toMatchObject({ id, host });
    expect(await Promise.all(hosts.map(each => isOnHost(name, each)))).toEqual(
      hosts.map(each => each === host),
    );
    await deleteCluster(name);
  });

  it('finish what the leader began when it is killed', async () => {
    const holder = await leaseHolder();
    const { name, id } = await createCluster();
    await admin.updateCluster(witness.cluster.name, { profile: 'small' });
    await sleep(chance('kill') * 2_000);

    await leader.stop('SIGKILL');

    await expectTakeover(holder);
    expect((await waitForPhase(name, 'Ready')).id).toBe(id);
    await witness.expectWhole();
    await deleteCluster(name);
  });

  it('are not undone by a leader that was frozen past its Lease, and resumes', async () => {
    const holder = await startBoth();
    const plane = new ControlPlane(witness.cluster);
    const path = `/clusters/${plane.name}`;
    bodyOf(await leader.request('PATCH', path, { sleeping: true }));
    await sleep(chance('freeze') * 200);

    leader.signal('SIGSTOP');
    await expectTakeover(holder);
    await waitForPhase(plane.name, 'Sleeping');
    const { generation } = await plane.change({ sleeping: false });
    const [pods, successor] = [await plane.pods(), await leaseHolder()];
    leader.signal('SIGCONT');

    await eventually(async () =>
      expect((await leader.request('GET', path)).body).toMatchObject({
        generation,
        status: { phase: 'Ready' },
      }),
    );
    // Longer than a Lease lasts.
    await sleep(20_000);
    expect([await plane.pods(), await leaseHolder()]).toEqual([
      pods,
      successor,
    ]);
    await witness.expectWhole();
  });

  it('keep every entity while a whole host restarts, and carry on there', async () => {
    const there = await Witness.of(
      await createReadyCluster({ host: SECOND_HOST }),
    );
    try {
      const { name } = await createCluster({ host: SECOND_HOST });

      await stopSecondHost();
      await waitForPhase(there.cluster.name, 'Unknown');
      await new ControlPlane(witness.cluster).change({ profile: 'default' });
      await startSecondHost();

      await waitForPhase(name, 'Ready');
      expect((await there.expectWhole()).host).toBe(SECOND_HOST);
      await witness.expectWhole();
    } finally {
      await there.close();
    }
  });
});
