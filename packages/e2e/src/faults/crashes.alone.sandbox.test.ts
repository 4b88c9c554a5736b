import { randomUUID } from 'node:crypto';
import type { Cluster } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { backUp, expectNothingOn } from '../backups/operations';
import { recall, remember } from '../backups/tenantData';
import {
  admin,
  bodyOf,
  deleteCluster,
  eventually,
  GUESTS,
  isFullRun,
  isOnHost,
  kubectlFor,
  request,
  restartBackend,
  uniqueName,
  waitForDeletions,
  waitForPhase,
  waitUntilGone,
} from '../harness';
import { ControlPlane, versionsOf } from '../lifecycle/ControlPlane';
import { removePools, waitForMembers } from '../support/pools';
import { SECOND_HOST, startSecondHost } from '../support/secondHost';
import { CrashingBackend } from './CrashingBackend';
import { expectNoOrphans, expectNoStraySnapshots } from './orphans';
import { SEED } from './seed';
import { Witness } from './Witness';

const LONGEST_MS = 30 * 60_000;
const THROUGH_CRASHES = { timeoutMs: LONGEST_MS - 60_000, intervalMs: 500 };
const share = isFullRun ? 1 : 0.1;

jest.setTimeout(LONGEST_MS);

let backend: CrashingBackend;
const deaths: string[] = [];

/** Sends one request again and again, as a client does that gets no answer. */
function insist(method: string, path: string, body?: object) {
  const headers = { 'Idempotency-Key': randomUUID() };
  return eventually(async () => {
    const answer = await request<Cluster>('admin', method, path, body, headers);
    // A delete that was cut short may have been finished since. A backend that is starting has no routes.
    const isGone = method === 'DELETE' && answer.status === 404 && answer.body;
    return isGone ? answer.body : bodyOf(answer);
  }, THROUGH_CRASHES);
}

async function runOperation(name: string, type: string, body: object) {
  const { status } = await insist('POST', `/clusters/${name}/${type}`, body);
  const ended = await eventually(async () => {
    const { operation } = (await admin.getCluster(name)).status;
    expect(operation?.id).toBe(status.operation?.id);
    expect(operation?.phase).not.toBe('Running');
    return operation;
  }, THROUGH_CRASHES);
  expect(`${ended?.phase}: ${ended?.message}`).toMatch(/^Completed/);
}

async function crashing(
  what: string,
  work: () => Promise<unknown>,
  only?: string,
) {
  const writes = await backend.dyingDuring({ share, only }, work);
  deaths.push(...writes);
  process.stdout.write(`${what}: died after ${writes.length} writes\n`);
  expect(writes).not.toEqual([]);
}

// The tests tell one story, in order.
describe(`a backend that dies after its writes (seed ${SEED})`, () => {
  const name = uniqueName();
  let witness: Witness;
  let [newer, older] = ['', ''];

  async function change(what: string, patch: object) {
    await crashing(what, async () => {
      await insist('PATCH', `/clusters/${name}`, patch);
      await waitForPhase(name, 'Ready', THROUGH_CRASHES);
    });
    return witness.expectWhole();
  }

  beforeAll(async () => {
    await waitForDeletions();
    [newer, older] = await versionsOf('k3s');
    if (isFullRun) {
      await startSecondHost();
    }
    backend = await CrashingBackend.start();
  });
  afterEach(expectNoOrphans);
  afterAll(async () => {
    await witness?.close();
    await backend.stop();
    await restartBackend();
  });

  it('creates one cluster', async () => {
    let accepted: Cluster | undefined;

    await crashing('create', async () => {
      const body = {
        name,
        owner: GUESTS,
        version: older,
        backup: { schedule: 'never' },
      };
      accepted = await insist('POST', '/clusters', body);
      await waitForPhase(name, 'Ready', THROUGH_CRASHES);
    });

    witness = await Witness.of(await admin.getCluster(name));
    expect((await witness.expectWhole()).id).toBe(accepted?.id);
  });

  it('updates it', async () => {
    const plane = new ControlPlane(witness.cluster);
    const [server] = await plane.pods('server');

    const updated = await change('update', {
      storage: { size: '3Gi' },
      profile: 'small',
    });

    expect(updated.status.datastore?.volumeSize).toBe('3Gi');
    expect((await plane.pods('server'))[0].uid).not.toBe(server.uid);
  });

  it('upgrades it, after one backup', async () => {
    const upgraded = await change('upgrade', { version: newer });

    expect(upgraded.status.version).toBe(newer);
    expect((await admin.listBackups({ cluster: name })).items).toMatchObject([
      { reason: 'Upgrade', phase: 'Completed', version: older },
    ]);
  });

  if (isFullRun) {
    it('restores it', async () => {
      const kubectl = await kubectlFor(name);
      await remember(kubectl, 'before');
      await witness.stopWriting();
      const { id } = await backUp(name);
      await remember(kubectl, 'after');
      await expectNoStraySnapshots(witness.cluster.id);

      await crashing('restore', () =>
        runOperation(name, 'restore', { backupId: id }),
      );

      await witness.expectWhole({ revoked: true });
      expect(await recall(await kubectlFor(name))).toEqual(['before']);
    });

    it('moves it', async () => {
      await crashing('move', () =>
        runOperation(name, 'move', { host: SECOND_HOST }),
      );

      expect((await witness.expectWhole()).host).toBe(SECOND_HOST);
      await expectNothingOn('default', witness.cluster);
      await backUp(name);
      await expectNoStraySnapshots(witness.cluster.id);
    });
  }

  it('deletes it', async () => {
    const cluster = await admin.getCluster(name);
    await witness.close();

    await crashing('delete', async () => {
      await insist('DELETE', `/clusters/${name}`);
      await waitUntilGone(name, THROUGH_CRASHES);
    });

    await expectNothingOn(cluster.host, cluster);
    expect(deaths).not.toEqual([]);
  });
});

if (isFullRun) {
  describe('a backend that dies as it claims a member of a pool', () => {
    async function claim(only: (name: string) => string) {
      const [member] = await waitForMembers(1);
      const name = uniqueName();
      await crashing(
        'claim',
        async () => {
          await insist('POST', '/clusters', { name, owner: GUESTS });
          await waitForPhase(name, 'Ready', THROUGH_CRASHES);
          await eventually(
            async () =>
              expect(await isOnHost(member.metadata.name)).toBe(false),
            THROUGH_CRASHES,
          );
        },
        only(name),
      );
      const witness = await Witness.of(await admin.getCluster(name));
      const { id } = await witness.expectWhole().finally(() => witness.close());
      await waitForMembers(1);
      await expectNoOrphans();
      await deleteCluster(name);
      return { id, memberId: member.status?.id };
    }

    beforeAll(async () => {
      backend = await CrashingBackend.start({
        edgeCluster: { pools: [{ size: 1 }] },
      });
    });
    afterAll(async () => {
      await backend.stop();
      await removePools();
    });

    it('builds the cluster anew, and destroys the member, if it had only marked it', async () => {
      const { id, memberId } = await claim(() => 'edgecluster.dev/claimed');

      expect(id).not.toBe(memberId);
    });

    it('hands the member over through a crash at each later write', async () => {
      const { id, memberId } = await claim(
        name => `^(?!.*/claimed).*(${name}|DELETE .*/warm-)`,
      );

      expect(id).toBe(memberId);
    });
  });
}
