import type { Device } from '@edge-cluster/sandbox';
import {
  admin,
  createReadyCluster,
  eventually,
  guest,
  isFullRun,
  startDeleting,
} from '../harness';
import { createDevice, runOn, waitForReadyNode } from './device';

const JOIN_LOG = 'cat /var/log/edge-cluster-join.log';

const distributions = [
  {
    distribution: 'k3s',
    log: 'k3s-agent',
    refusal: /Unable to register node.*No join token admits/,
    ownCommand: (endpoint: string, token: string, version: string) =>
      `curl -sfL https://get.k3s.io | INSTALL_K3S_VERSION=${version} K3S_URL=${endpoint} K3S_TOKEN=${token} sh -s - agent`,
  },
  {
    distribution: 'kubernetes',
    log: 'kubelet',
    refusal: /is used up/,
    ownCommand: (endpoint: string, token: string) =>
      `kubeadm join ${
        new URL(endpoint).host
      } --token ${token} --discovery-token-unsafe-skip-ca-verification`,
  },
] as const;

// The integration tests cover the rest for `kubernetes`. The tests of a distribution tell one story, in order.
describe.each(distributions.slice(0, isFullRun ? 2 : 1))(
  'enrolment in a $distribution cluster',
  ({ distribution, log, refusal, ownCommand }) => {
    let name: string;
    let devices: Device[] = [];
    let till: Device;

    const nodes = async () =>
      (await guest.listNodes(name)).items.map(node => node.name);

    beforeAll(async () => {
      [{ name }, ...devices] = await Promise.all([
        createReadyCluster({ distribution }),
        createDevice(undefined, { behindNat: true }),
        createDevice(undefined, { behindNat: true }),
      ]);
    });

    afterAll(() =>
      Promise.all([
        startDeleting(name),
        ...devices.map(device => device.switchOff()),
      ]),
    );

    it("admits one of two machines that race with a token and the distribution's own command", async () => {
      const { id, token } = await guest.createJoinToken(name);
      const { version, status } = await admin.getCluster(name);
      const command = ownCommand(String(status.endpoint), token, version);

      const runs = devices.map(device =>
        device.run(command, { timeoutSeconds: 90 }),
      );

      const winner = await eventually(async () => {
        const [first] = await nodes();
        expect(first).toBeDefined();
        return first;
      });
      [till] = devices.filter(device => device.name !== winner);
      await eventually(async () =>
        expect(await runOn(till, `cat /var/log/${log}.log`)).toMatch(
          // A machine that comes after the winner's Node finds the token dead.
          new RegExp(`${refusal.source}|401|Unauthorized|provide credentials`),
        ),
      );
      expect(await nodes()).toEqual([winner]);
      expect((await guest.listJoinTokens(name)).items).toMatchObject([
        { id, uses: 1 },
      ]);
      await Promise.all(devices.map(device => device.switchOff()));
      await Promise.allSettled(runs);
    });

    it('enrols from a cloud-init file, with no uplink at the first boot and a reboot before the approval', async () => {
      const { cloudInit, token } = await guest.createJoinToken(name, {
        ttl: '365d',
        requireApproval: true,
        labels: { 'example.com/lane': '1' },
      });
      await till.reimage();
      await till.cutUplink();

      expect(await till.runCloudInit(cloudInit)).toMatchObject({ exitCode: 0 });
      await eventually(async () =>
        expect(await runOn(till, JOIN_LOG)).toMatch(/cannot be/),
      );
      await till.restoreUplink();
      const row = await eventually(async () => {
        const { items } = await guest.listEnrolments(name);
        expect(items).toHaveLength(1);
        return items[0];
      });
      expect(row).toMatchObject({ name: till.name, address: '192.168.1.10' });
      expect(await runOn(till, JOIN_LOG)).toContain(row.fingerprint);
      await till.reboot();
      expect(await nodes()).not.toContain(till.name);
      await guest.approveEnrolment(name, row.id);

      await waitForReadyNode(name, till.name);
      expect(await guest.getNode(name, till.name)).toMatchObject({
        labels: { 'example.com/lane': '1' },
      });
      const copies = `grep -rlsF ${token} /etc /var/log /var/lib/edge-cluster || true`;
      await eventually(async () => expect(await runOn(till, copies)).toBe(''));
    });
  },
);
