import { kubernetesVersions, type Device } from '@edge-cluster/sandbox';
import { createDevice, runOn, waitForReadyNode } from '../devices/device';
import {
  admin,
  createReadyCluster,
  eventually,
  kubectlFor,
  request,
  startDeleting,
  waitForPhase,
  workloadImage,
  type Kubectl,
  slowStoryOn,
} from '../harness';
import { waitForReason } from '../support/status';
import { ControlPlane, versionsOf } from './ControlPlane';

/** Two pods on worker-1 that have no controller: one that its budget lets nobody evict, and one that runs only once. */
async function pinPod(kubectl: Kubectl): Promise<void> {
  const spec = { nodeName: 'worker-1', terminationGracePeriodSeconds: 0 };
  for (const [name, policy] of [
    ['once', 'Never'],
    ['pinned', 'Always'],
  ]) {
    await kubectl([
      ...['run', name, `--image=${workloadImage}`, `--restart=${policy}`],
      ...[`--overrides=${JSON.stringify({ spec })}`, '--', 'sleep', '3600'],
    ]);
  }
  await kubectl([
    ...['create', 'poddisruptionbudget', 'pinned'],
    ...['--selector=run=pinned', '--min-available=1'],
  ]);
  await kubectl([
    'wait',
    'pod/pinned',
    '--for=condition=Ready',
    '--timeout=90s',
  ]);
}

describe.each(slowStoryOn('kubernetes'))(
  'an upgrade of a %s cluster',
  distribution => {
    let plane: ControlPlane;
    let kubectl: Kubectl;
    let device: Device;
    let [newer, older] = ['', ''];

    const nodes = async () =>
      Object.fromEntries(
        (await admin.listNodes(plane.name)).items.map(
          ({ name, status, version, lag }) => [
            name === device.name ? 'device' : name,
            [status, version.slice(0, 5), lag].join(' ').trim(),
          ],
        ),
      );

    beforeAll(async () => {
      [newer, older] = await versionsOf(distribution);
      const [cluster, machine] = await Promise.all([
        createReadyCluster({
          distribution,
          version: older,
          workers: { count: 2 },
        }),
        createDevice(kubernetesVersions[1]),
      ]);
      device = machine;
      plane = new ControlPlane(cluster);
      kubectl = await kubectlFor(plane.name);
      const { command } = await admin.createJoinToken(
        plane.name,
        {},
        { acceptLoss: true },
      );
      await Promise.all([runOn(device, command), pinPod(kubectl)]);
      await waitForReadyNode(plane.name, device.name);
      await kubectl(['cordon', 'worker-0']);
    });

    afterAll(() =>
      Promise.all([startDeleting(plane.name), device.switchOff()]),
    );

    it('takes the servers first, and then waits for the drain of one worker', async () => {
      const workers = await plane.pods('worker');

      await admin.updateCluster(plane.name, { version: newer });

      const { status } = await waitForReason(plane.name, 'Draining');
      expect(status).toMatchObject({ phase: 'Updating', version: newer });
      await eventually(async () =>
        expect((await admin.getCluster(plane.name)).status.message).toBe(
          'Draining worker-1: a disruption budget holds the pod default/pinned.',
        ),
      );
      expect(await kubectl(['get', '--raw=/version'])).toContain('"v1.34.');
      expect(await plane.pods('worker')).toEqual(workers);
      expect(await nodes()).toEqual({
        device: 'Ready v1.33 minor',
        'worker-0': 'Ready,SchedulingDisabled v1.33 minor',
        'worker-1': 'Ready,SchedulingDisabled v1.33 minor',
      });
    });

    it('cannot be taken back', async () => {
      const path = `/clusters/${plane.name}`;

      const { status, body } = await request('admin', 'PATCH', path, {
        version: older,
      });

      expect(status).toBe(400);
      expect(body.error.message).toContain(`cannot go down from ${newer}`);
    });

    it('waits for a pod that would not be started again, and names it', async () => {
      await kubectl(['delete', 'poddisruptionbudget/pinned']);

      await eventually(async () =>
        expect((await admin.getCluster(plane.name)).status.message).toContain(
          'waiting for the pod default/once to finish',
        ),
      );
    });

    it("replaces workers one at a time, keeps a pod that has no controller and an admin's cordon, and shows the device that lags", async () => {
      const seen = await plane.watchPods(async () => {
        await kubectl(['delete', 'pod/once']);
        await waitForPhase(plane.name, 'Ready');
      });

      const ready = seen.map(
        pods =>
          pods.filter(
            ({ name, isReady }) => isReady && name.startsWith('worker'),
          ).length,
      );
      expect(Math.min(...ready)).toBe(1);
      await eventually(() => kubectl(['exec', 'pinned', '--', 'true']));
      expect(await nodes()).toEqual({
        device: 'Ready v1.33 minor',
        'worker-0': 'Ready,SchedulingDisabled v1.34',
        'worker-1': 'Ready v1.34',
      });
    });
  },
);
