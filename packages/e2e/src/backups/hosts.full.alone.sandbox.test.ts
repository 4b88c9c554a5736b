import type {
  Backup,
  Cluster,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { Device } from '@edge-cluster/sandbox';
import { auditLines } from '../access/fixtures';
import { createDevice, runOn, waitForReadyNode } from '../devices/device';
import { fetchFrom, serveFrom } from '../devices/pods';
import {
  admin,
  createReadyCluster,
  eventually,
  findEntity,
  GUESTS,
  hostKubectlOn,
  kubectlWith,
  request,
  restartBackend,
  startDeleting,
  uniqueName,
  waitForPhase,
} from '../harness';
import { Writer } from '../lifecycle/Writer';
import { resolvingTo, UNAUTHORIZED } from '../support/credentials';
import {
  addSecondHost,
  removeSecondHost,
  SECOND_HOST,
  stopSecondHost,
} from '../support/secondHost';
import { withCrashesAt } from './crashes';
import { backUp, expectNothingOn } from './operations';
import { annotateRetired, retiredIn } from './retiredDevices';

const HOSTNAME = 'store.example.com';
const EVERY_STAGE = [
  ...[
    'Inviting',
    'Freezing',
    'Copying',
    'Verifying',
    'Switching',
    'Leaving',
  ].map(stage => `default/${stage}`),
  ...['Staging', 'Stopping', 'Starting', 'Arrived', 'Cleaning'].map(
    stage => `second/${stage}`,
  ),
];

async function addressOn(host: string, { status }: Cluster): Promise<string> {
  const address = await hostKubectlOn(host)([
    ...['get', 'service/api', `--namespace=${status.namespace}`],
    '--output=jsonpath={.status.loadBalancer.ingress[0].ip}',
  ]);
  expect(address).not.toBe('');
  return address;
}

// The tests of a distribution tell one story, in order.
describe.each(['k3s', 'kubernetes'] as const)(
  'a %s cluster with a hostname and a device',
  distribution => {
    const name = uniqueName();
    let cluster: Cluster;
    let device: Device;
    let kubeconfig: string;
    let backup: Backup;

    const recover = (as: 'admin' | 'guest', sourceIsGone?: boolean) =>
      request(as, 'POST', '/clusters', {
        name,
        owner: GUESTS,
        fromBackup: { id: backup.id, keepIdentity: true, sourceIsGone },
      });

    async function expectDeviceToServe(
      text: string,
      address: string,
      pod: string,
    ) {
      await device.pointName(HOSTNAME, address);
      const kubectl = kubectlWith(resolvingTo(text, address));
      await serveFrom(kubectl, pod, device.name);
      expect(await fetchFrom(kubectl, `${pod}-client`, device.name, pod)).toBe(
        `hello from ${pod}`,
      );
    }

    async function writerAt(host: string) {
      const address = await eventually(() => addressOn(host, cluster), {
        timeoutMs: 180_000,
      });
      const writer = Writer.with(resolvingTo(kubeconfig, address), host);
      writer.start();
      return writer;
    }

    beforeAll(async () => {
      await addSecondHost();
      [cluster, device] = await Promise.all([
        createReadyCluster({
          name,
          distribution,
          exposure: { hostname: HOSTNAME },
        }),
        createDevice(),
      ]);
      await device.pointName(HOSTNAME, await addressOn('default', cluster));
      await runOn(device, (await admin.createJoinToken(name, {})).command);
      await waitForReadyNode(name, device.name);
      ({ kubeconfig } = await admin.createKubeconfig(name, {}));
      await annotateRetired(name, 'till-1');
    });

    afterAll(() => Promise.all([startDeleting(name), device.switchOff()]));

    it(
      'moves while the backend keeps dying, with one writable copy and no write lost',
      async () => {
        const entityUid = (await findEntity(name))?.metadata.uid;
        const writers = [await writerAt('default')];
        const listings = new Set<string>();

        const crashes = await withCrashesAt(name, EVERY_STAGE, async () => {
          await writers[0].lost();
          // The first crash may come before the answer.
          void admin.moveCluster(name, { host: SECOND_HOST }).catch(() => {});
          writers.push(await writerAt(SECOND_HOST));
          await eventually(
            async () => {
              const own = (await admin.listClusters()).items.filter(
                each => each.name === name,
              );
              listings.add(own.map(({ host }) => host).join());
              expect(own[0].status.operation?.finishedAt).toBeDefined();
            },
            { timeoutMs: 12 * 60_000 },
          );
          expect(await writers[1].lost()).toEqual([]);
        }).finally(() => Promise.all(writers.map(writer => writer.stop())));

        const [before, after] = writers;
        const moved = await waitForPhase(name, 'Ready');
        expect(crashes.sort()).toEqual([...EVERY_STAGE].sort());
        expect(moved).toMatchObject({
          id: cluster.id,
          host: SECOND_HOST,
          createdAt: cluster.createdAt,
          status: { endpoint: cluster.status.endpoint },
        });
        expect(moved.status.operation).toMatchObject({
          phase: 'Completed',
          message: expect.stringContaining(
            `${HOSTNAME} at ${await addressOn(SECOND_HOST, cluster)}`,
          ),
          downtimeSeconds: expect.any(Number),
        });
        expect([...listings]).toEqual(['default', SECOND_HOST]);
        const history = await admin.listEvents(name, { source: 'change' });
        expect(history.items).toContainEqual(
          expect.objectContaining({ reason: 'Created', actor: 'dev-admin' }),
        );
        expect(after.answeredAt[0]).toBeGreaterThan(
          Math.max(...before.answeredAt),
        );
        const stored = await after.kubectl([
          'get',
          'configmaps',
          '--output=name',
        ]);
        expect(stored.split('\n')).toEqual(
          expect.arrayContaining(
            before.acknowledged.map(each => `configmap/${each}`),
          ),
        );
        expect(await findEntity(name)).toMatchObject({
          metadata: { uid: entityUid },
        });
        expect(auditLines('finish-move', name).join()).toContain('succeeded');
        expect(await retiredIn(name, SECOND_HOST)).toEqual(['till-1']);
        await expectNothingOn('default', cluster);
      },
      15 * 60_000,
    );

    it('keeps its kubeconfigs and its device once DNS has the new address', async () => {
      await expectDeviceToServe(
        kubeconfig,
        await addressOn(SECOND_HOST, cluster),
        'moved',
      );
    });

    it('is recovered from a host that cannot be listed only on the word of an admin', async () => {
      backup = await backUp(name);
      await stopSecondHost();
      await restartBackend({ wipeDatabase: true, config: {} });

      const unsure = await recover('admin');

      expect([unsure.status, unsure.body.error.message]).toEqual([
        409,
        expect.stringContaining('"second" cannot be listed'),
      ]);
      // The catalog has yet to learn the guest's groups again.
      await eventually(async () =>
        expect(await recover('guest', true)).toMatchObject({
          status: 403,
          body: {
            error: { message: expect.stringContaining('only admins may') },
          },
        }),
      );
    });

    it('comes back with its CAs and its device after its host and the database are gone', async () => {
      expect(await recover('admin', true)).toMatchObject({ status: 202 });

      expect(await waitForPhase(name, 'Ready')).toMatchObject({
        id: cluster.id,
        host: 'default',
        distribution,
        status: { endpoint: cluster.status.endpoint },
      });
      const address = await addressOn('default', cluster);
      await expect(
        kubectlWith(resolvingTo(kubeconfig, address))(['get', 'nodes']),
      ).rejects.toThrow(UNAUTHORIZED);
      expect(await retiredIn(name)).toEqual(['till-1']);
      const fresh = await admin.createKubeconfig(name, {});
      await expectDeviceToServe(fresh.kubeconfig, address, 'recovered');
      expect((await admin.listBackups({ cluster: name })).items).toContainEqual(
        backup,
      );
      await removeSecondHost({ wipe: true });
    });
  },
);
