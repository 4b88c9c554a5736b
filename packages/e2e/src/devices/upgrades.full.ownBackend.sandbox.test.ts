// Real kubelets on devices behind NAT. The k3s here is the stand-in, with the real kubelet inside.
import type { Device } from '@edge-cluster/sandbox';
import { CrashingBackend } from '../faults/CrashingBackend';
import {
  admin,
  createReadyCluster,
  eventually,
  guest,
  type Kubectl,
  kubectlFor,
  restartBackend,
  runTemplate,
  startDeleting,
} from '../harness';
import { registerTemplates } from '../templates/customTemplates';
import { findNode, runOn, waitForReadyNode } from './device';
import { runPod } from './pods';
import {
  DEVICE_FILES,
  joinOldDevice,
  NEW,
  OLD,
  waitForUpgrade,
} from './upgrade';

jest.setTimeout(10 * 60_000);

const UPGRADE_WRITES =
  'device-upgrade|upgrade-install|draining-since|edge-cluster-upgrade';
const WRONG_DIGEST = 'a'.repeat(64);
const architecture = process.arch === 'arm64' ? 'arm64' : 'amd64';
const FIRST_FILE = {
  k3s: `v${NEW}+k3s1/${architecture === 'arm64' ? 'k3s-arm64' : 'k3s'}`,
  kubernetes: `v${NEW}/bin/linux/${architecture}/kubeadm`,
};

const configure = (deviceUpgrades: object = {}) =>
  restartBackend({ config: { edgeCluster: { deviceUpgrades } } });

// The tests of a distribution tell one story, in order, since a cluster and a device are slow to make.
describe.each(['kubernetes', 'k3s'] as const)(
  'upgrading a device of a %s cluster',
  distribution => {
    const files = DEVICE_FILES[distribution];
    let name: string;
    let kubectl: Kubectl;
    let till: Device;
    let podUid: string;

    const digests = () => runOn(till, `sha256sum ${files.changed}`);
    const uidOfApp = () =>
      kubectl(['get', 'pod/app', '--output=jsonpath={.metadata.uid}']);
    const expectInService = (version: string) =>
      eventually(async () => {
        expect(await findNode(name, till.name)).toMatchObject({
          status: 'Ready',
          version: `v${version}`,
        });
        expect(await uidOfApp()).toBe(podUid);
        expect(
          await kubectl(['get', 'pods', '--namespace=kube-system']),
        ).not.toContain('edge-cluster-upgrade');
      });

    beforeAll(async () => {
      await configure();
      ({ name } = await createReadyCluster({ distribution }));
      till = await joinOldDevice(name);
      kubectl = await kubectlFor(name);
      await runPod(kubectl, 'app', till.name, 'exec sleep 86400');
      podUid = await uidOfApp();
    });

    afterAll(() => Promise.all([startDeleting(name), till?.switchOff()]));

    it('changes nothing if a download has the wrong digest, and fails the action with that cause', async () => {
      const file = FIRST_FILE[distribution];
      const second = file.replace('kubeadm', 'kubelet');
      const wrong = [...new Set([file, second])].map(each => ({
        file: each,
        sha256: WRONG_DIGEST,
      }));
      const step = {
        action: 'edgeCluster:upgradeDevice',
        input: { name, node: till.name },
      };
      await registerTemplates(
        { upgrade: step },
        {},
        { edgeCluster: { deviceUpgrades: { digests: wrong } } },
      );
      const before = await digests();

      const task = await runTemplate('guest', 'upgrade', {});

      expect(task).toMatchObject({
        status: 'failed',
        error: expect.stringContaining(`instead of ${WRONG_DIGEST}`),
      });
      expect(await digests()).toBe(before);
      await expectInService(OLD);
    });

    it('restores the old programs and config when the new kubelet exits', async () => {
      await configure({ readyTime: '75s' });
      // Kubernetes 1.34 has removed this flag.
      const edit = files.addFlag('register-schedulable=true');
      await runOn(till, `sed -i.sound '${edit}' ${files.flags}`);
      try {
        const before = await digests();

        await guest.upgradeNode(name, till.name);

        const { message } = await waitForUpgrade(name, till.name, 'Failed');
        expect(message).toMatch(/does not keep running.*runs v1.33.4 again/);
        expect(await digests()).toBe(before);
      } finally {
        await runOn(till, `mv ${files.flags}.sound ${files.flags}`);
      }
      await expectInService(OLD);
    });

    it('restores them after a power cut in the middle', async () => {
      await configure();
      const before = await digests();
      await guest.upgradeNode(name, till.name);
      await waitForUpgrade(name, till.name, 'Installing');
      await eventually(async () => expect(await digests()).not.toBe(before));

      await till.reboot();

      const { message } = await waitForUpgrade(name, till.name, 'Failed');
      expect(message).toMatch(/power cut.*runs v1.33.4 again/);
      expect(await digests()).toBe(before);
      await expectInService(OLD);
    });

    it('waits for a device that is offline, and upgrades it on its return with the backend killed at each stage', async () => {
      await till.cutUplink();
      await eventually(
        async () =>
          expect((await findNode(name, till.name))?.ready).toBe(false),
        { timeoutMs: 120_000 },
      );
      await guest.upgradeNode(name, till.name);
      await eventually(async () =>
        expect(await findNode(name, till.name)).toMatchObject({
          status: 'NotReady',
          upgrade: { message: expect.stringContaining('offline') },
        }),
      );

      const backend = await CrashingBackend.start();
      const deaths = await backend
        .dyingDuring({ share: 1, only: UPGRADE_WRITES }, async () => {
          await till.restoreUplink();
          await waitForUpgrade(name, till.name, 'Succeeded');
        })
        .finally(() => backend.stop());
      await configure();

      // It dies after it has stored each of five phases, and after its first writes to the Node.
      const count = (part: string) =>
        deaths.filter(write => write.includes(part)).length;
      expect(count('/edgeclusters/')).toBeGreaterThanOrEqual(5);
      expect(count('/nodes/')).toBeGreaterThanOrEqual(3);
      await waitForReadyNode(name, till.name);
      await expectInService(NEW);
      const { items } = await admin.listEvents(name, { source: 'change' });
      expect(items.map(({ reason }) => reason)).toEqual(
        expect.arrayContaining(['NodeUpgradeFailed', 'NodeUpgraded']),
      );
      expect(await guest.upgradeNode(name, till.name)).toEqual({
        name: till.name,
        pending: false,
      });
    });
  },
);
