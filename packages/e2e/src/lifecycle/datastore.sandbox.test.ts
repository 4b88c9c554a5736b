import {
  admin,
  createReadyCluster,
  eventually,
  hostKubectl,
  namespacesOf,
  request,
  volumesOf,
  waitForPhase,
  waitUntilGone,
  slowStoryOn,
} from '../harness';
import { waitForReason } from '../support/status';
import { ControlPlane } from './ControlPlane';
import { noticesOf } from './notifications';
import { BULK, Writer } from './Writer';

const MIB = 1024 ** 2;
const QUOTA = Math.floor(115.2 * MIB);

describe.each(slowStoryOn('k3s'))(
  'the datastore of a %s cluster',
  distribution => {
    let plane: ControlPlane;
    let writer: Writer;
    let written = 0;

    const datastore = async () =>
      (await admin.getCluster(plane.name)).status.datastore;

    /** A file that is full of free pages is mended unaided, so this goes on until it is full of data. */
    const fill = () =>
      eventually(
        async () => {
          while ((await writer.write(`bulk-${written}`, BULK)) === 201) {
            expect(++written).toBeLessThan(1_000);
          }
          written++;
          await plane.compact();
          await plane.etcdctl(['defrag']);
          expect((await plane.memberStatus()).fileBytes).toBeGreaterThan(
            0.9 * QUOTA,
          );
          expect(await plane.etcdctl(['alarm', 'list'])).toContain('NOSPACE');
        },
        { timeoutMs: 180_000 },
      );

    const deleteBulk = (from: number, to: number) =>
      eventually(
        () =>
          writer.kubectl([
            ...['delete', 'configmaps', '--ignore-not-found', '--wait=false'],
            ...Array.from({ length: to - from }, (_, n) => `bulk-${from + n}`),
          ]),
        { timeoutMs: 180_000 },
      );

    const expectWritable = async (name: string) => {
      await waitForPhase(plane.name, 'Ready');
      await eventually(async () => expect(await writer.write(name)).toBe(201));
      expect(
        await writer.kubectl(['get', 'configmap/first', '--output=name']),
      ).toBe('configmap/first\n');
    };

    beforeAll(async () => {
      plane = new ControlPlane(
        await createReadyCluster({ distribution, storage: { size: '512Mi' } }),
      );
      writer = await Writer.for(plane.name);
      await writer.write('first');
    });

    afterAll(() => writer.stop());

    it('shows its size against its quota, and is not defragmented for nothing', async () => {
      expect(await datastore()).toEqual({
        members: 1,
        ready: 1,
        sizeBytes: expect.any(Number),
        quotaBytes: QUOTA,
        volumeSize: '512Mi',
      });
    });

    it('is named as the cause once it is full', async () => {
      await fill();

      const { status } = await waitForReason(plane.name, 'DatastoreFull');
      expect(status.phase).toBe('Degraded');
      expect(status.message).toContain('quota of 115 MiB');
      expect(status.datastore?.sizeBytes).toBeGreaterThan(0.8 * QUOTA);
    });

    it('takes writes again, by itself, once objects have been deleted', async () => {
      await deleteBulk(0, 30);

      await expectWritable('after-deleting');
      // The controller reopens the datastore at 90%, which may be before the last deletion. New writes add a little.
      expect((await datastore())?.sizeBytes).toBeLessThan(0.9 * QUOTA + MIB);
    });

    it('takes writes again once its storage has grown', async () => {
      await fill();
      await waitForReason(plane.name, 'DatastoreFull');

      await plane.change({ storage: { size: '1Gi' } });

      await expectWritable('after-growing');
      expect(await datastore()).toMatchObject({
        quotaBytes: Math.floor(345.6 * MIB),
        volumeSize: '1Gi',
      });
      expect(
        await plane.kubectl([
          ...['get', 'pvc/data-datastore-0', 'statefulset/datastore'],
          '--output=jsonpath={..requests.storage} {..capacity.storage}',
        ]),
      ).toBe('1Gi 1Gi 1Gi');
    });

    it('cannot shrink', async () => {
      const answer = await request(
        'admin',
        'PATCH',
        `/clusters/${plane.name}`,
        {
          storage: { size: '512Mi' },
        },
      );

      expect(answer.body.error.message).toContain('must be at least 1Gi');
    });

    it('is defragmented once most of its file is free', async () => {
      const before = await datastore();
      await deleteBulk(30, written);
      await plane.compact();

      await eventually(
        async () => {
          await plane.change({ description: `${Date.now()}` });
          expect((await datastore())?.sizeBytes).toBeLessThan(30 * MIB);
        },
        { intervalMs: 2_000 },
      );
      expect((await datastore())?.defragmentedAt).not.toBe(
        before?.defragmentedAt,
      );
      await expectWritable('after-defragmenting');
    });

    it('goes, with all else, when the cluster expires, after a warning', async () => {
      const { name, namespace } = plane;
      expect(await volumesOf(namespace)).toHaveLength(1);

      await admin.updateCluster(name, { ttl: '5s' });

      const titles = async () =>
        (await noticesOf('guest', name)).map(({ title }) => title);
      await eventually(async () =>
        expect(await titles()).toEqual([`The cluster ${name} expires soon`]),
      );
      await waitUntilGone(name);
      expect(await namespacesOf(name)).toEqual([]);
      expect(await volumesOf(namespace)).toEqual([]);
      expect(await titles()).toEqual([`The cluster ${name} has been deleted`]);
    });
  },
);

it('keeps the pod of an ephemeral datastore through a change that would restart it', async () => {
  const plane = new ControlPlane(
    await createReadyCluster({ storage: { ephemeral: true } }),
  );
  const pods = await plane.pods('datastore');

  await hostKubectl([
    ...[`--namespace=${plane.namespace}`, 'label', 'pod/datastore-0'],
    ...['--overwrite', 'controller-revision-hash=earlier'],
  ]);
  await plane.change({ description: 'again' });

  expect(await plane.pods('datastore')).toEqual(pods);
});
