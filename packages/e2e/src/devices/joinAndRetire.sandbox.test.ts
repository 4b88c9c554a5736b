import type { IssuedJoinToken } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { Device } from '@edge-cluster/sandbox';
import { backUp, completed } from '../backups/operations';
import {
  admin,
  createReadyCluster,
  eventually,
  guest,
  type Kubectl,
  kubectlFor,
  kubectlWith,
  request,
  startDeleting,
  waitForPhase,
} from '../harness';
import { accepts, asUser } from '../support/credentials';
import {
  createDevice,
  findNode,
  keyOf,
  runOn,
  waitForReadyNode,
} from './device';
import { fetchFrom, runPod, serveFrom } from './pods';

const IMAGED_TOKEN = 'till01.0123456789abcdef';
const READ_SERVICES = ['get', '--raw=/api/v1/services'];
const RETIRED = /this-device-is-retired/;
const TILL = 'till-1.store-042';

const DEAD_TOKEN = 'does not accept the token';

const distributions = [
  { distribution: 'k3s', service: 'k3s-agent' },
  { distribution: 'kubernetes', service: 'kubelet' },
] as const;

// The tests of a distribution tell one story, in order, since a cluster and a device are slow to make.
describe.each(distributions)(
  'devices of a $distribution cluster',
  ({ distribution, service }) => {
    let name: string;
    let kubectl: Kubectl;
    let till: Device;
    let spare: Device;
    let tillIp: string;
    let imaged: IssuedJoinToken;
    let expiring: IssuedJoinToken;

    const expectRefusal = async (command: string, reason: string) => {
      const { exitCode, output } = await spare.run(command, {
        timeoutSeconds: 60,
      });
      expect(output).toContain(reason);
      expect(exitCode).not.toBe(0);
      expect(await findNode(name, spare.name)).toBeUndefined();
    };

    const asDevice = async (device: Device) =>
      kubectlWith(
        asUser(
          (await admin.createKubeconfig(name)).kubeconfig,
          await keyOf(device, distribution),
        ),
      );

    beforeAll(async () => {
      [{ name }, till, spare] = await Promise.all([
        createReadyCluster({ distribution }),
        createDevice(),
        createDevice(),
      ]);
      kubectl = await kubectlFor(name);
    });

    afterAll(() =>
      Promise.all([startDeleting(name), till.switchOff(), spare.switchOff()]),
    );

    it('gives a token that the cluster accepts, with nothing to warn of', async () => {
      expiring = await guest.createJoinToken(name, { ttl: '20s' });

      expect(expiring.warnings).toEqual([]);
      await eventually(
        async () => expect(await accepts(kubectl, expiring.token)).toBe(true),
        { timeoutMs: 20_000 },
      );
    });

    it("joins with the requested name, address and labels, and the caller's own token", async () => {
      tillIp = await till.addAddress();
      const labels = {
        'example.com/store': '042',
        'topology.kubernetes.io/zone': 'no',
      };
      imaged = await guest.createJoinToken(name, {
        token: IMAGED_TOKEN,
        nodeName: TILL,
        nodeIp: tillIp,
        labels,
      });
      expect(imaged.token).toContain(IMAGED_TOKEN);

      await runOn(till, imaged.command);

      expect(await waitForReadyNode(name, TILL)).toMatchObject({
        type: 'device',
        internalIp: tillIp,
      });
      expect(await kubectl.json(['get', `node/${TILL}`])).toMatchObject({
        metadata: { labels },
      });
    });

    it('runs a pod that reaches a Service by name, and gives its log', async () => {
      await serveFrom(kubectl, 'web', TILL);

      expect(await fetchFrom(kubectl, 'client', TILL, 'web')).toBe(
        'hello from web',
      );
    });

    it('changes nothing when the command is run again', async () => {
      // The last grep fails unless a kubelet runs.
      const kubeletProcess = () =>
        runOn(till, 'grep -lsx kubelet /proc/[0-9]*/comm | grep .');
      const before = await kubeletProcess();

      expect(await runOn(till, imaged.command)).toContain(
        `has already joined as ${TILL}`,
      );

      expect(await kubeletProcess()).toBe(before);
    });

    it('refuses a second machine, since the token is used up', async () => {
      await eventually(async () =>
        expect(await accepts(kubectl, imaged.token)).toBe(false),
      );

      await expectRefusal(
        imaged.command.replace(`ip=${tillIp}`, 'ip='),
        DEAD_TOKEN,
      );
    });

    it('lists tokens without their secrets', async () => {
      const { items } = await guest.listJoinTokens(name);

      expect(items).toContainEqual(
        expect.objectContaining({ id: imaged.id, uses: 1, maxUses: 1 }),
      );
      expect(JSON.stringify(items)).not.toContain(IMAGED_TOKEN.split('.')[1]);
    });

    it('refuses an expired token', async () => {
      await eventually(async () =>
        expect(await accepts(kubectl, expiring.token)).toBe(false),
      );

      await expectRefusal(expiring.command, DEAD_TOKEN);
    });

    it('keeps a node whose token was revoked, even over a restart', async () => {
      await guest.revokeJoinToken(name, imaged.id);

      await runOn(till, `systemctl restart ${service}`);

      expect(await fetchFrom(kubectl, 'later', TILL, 'web')).toBe(
        'hello from web',
      );
    });

    it("makes no node of a machine that brings another name than its token's", async () => {
      const { command } = await guest.createJoinToken(name, {
        nodeName: 'expected',
      });

      await expectRefusal(
        command.replace('name=expected', 'name=intruder'),
        'admits only expected',
      );
    });

    it('joins under its hostname and address when given no options', async () => {
      await runOn(spare, (await guest.createJoinToken(name)).command);

      expect(await waitForReadyNode(name, spare.name)).toMatchObject({
        type: 'device',
        internalIp: await spare.address(),
      });
    });

    it('retires a node only once its disruption budgets allow', async () => {
      await kubectl([
        'create',
        'poddisruptionbudget',
        'web',
        '--selector=run=web',
        '--min-available=1',
      ]);

      const refusal = await request(
        'guest',
        'DELETE',
        `/clusters/${name}/nodes/${TILL}?timeout=2s`,
      );

      expect(refusal.status).toBe(409);
      expect(refusal.body.error.message).toContain('default/web');
      expect((await findNode(name, TILL))?.status).toBe(
        'Ready,SchedulingDisabled',
      );
      expect(
        await kubectl([
          'get',
          'pod/web',
          '--output=jsonpath={.status.phase}{.metadata.deletionTimestamp}',
        ]),
      ).toBe('Running');

      await kubectl(['delete', 'poddisruptionbudget/web']);
    });

    it('shuts a retired device out, with its open watch and through a restore, while the other keeps its pod', async () => {
      await runPod(kubectl, 'stays', spare.name, 'sleep 3600');
      const stays = () =>
        kubectl([
          'get',
          'pod/stays',
          '--output=jsonpath={.metadata.uid} {.status.phase} {..restartCount}',
        ]);
      const before = await stays();
      const stolen = await asDevice(till);
      await stolen(READ_SERVICES);
      const { id: backupId } = await backUp(name);
      const watch = stolen([
        'get',
        '--raw=/api/v1/services?watch=true&timeoutSeconds=3600',
      ]).catch(() => '');

      expect(await guest.retireNode(name, TILL)).toMatchObject({
        name: TILL,
        abandonedPods: [],
        pending: false,
      });

      await watch;
      await eventually(() =>
        expect(stolen(READ_SERVICES)).rejects.toThrow(RETIRED),
      );
      await expect(
        stolen(['create', '--validate=false', '--filename=-'], {
          input: { apiVersion: 'v1', kind: 'Node', metadata: { name: TILL } },
        }),
      ).rejects.toThrow(RETIRED);
      await waitForPhase(name, 'Ready');
      expect(await findNode(name, TILL)).toBeUndefined();
      expect(
        await kubectl([
          'get',
          'pods',
          '--all-namespaces',
          `--field-selector=spec.nodeName=${TILL}`,
          '--output=name',
        ]),
      ).toBe('');
      expect(await stays()).toBe(before);

      // The backup holds the device's Node and its pods.
      await completed(
        await guest.restoreCluster(name, { backupId }, { skipBackup: true }),
      );
      kubectl = await kubectlFor(name);
      await expect(stolen(READ_SERVICES)).rejects.toThrow(RETIRED);
      expect(await kubectl(['get', 'nodes', '--output=name'])).toBe(
        `node/${spare.name}\n`,
      );
      expect(await stays()).toBe(before);
    });

    it('retires a device that is off, which rejoins under its old name once re-imaged', async () => {
      await runPod(kubectl, 'stranded', spare.name, 'sleep 3600');
      const stolen = await asDevice(spare);
      await Promise.all([spare.switchOff(), till.switchOff()]);

      const { abandonedPods } = await admin.retireNode(name, spare.name, {
        timeout: '2s',
      });

      expect(abandonedPods).toContain('default/stranded');
      await spare.reimage();
      await eventually(() =>
        expect(stolen(READ_SERVICES)).rejects.toThrow(RETIRED),
      );
      await waitForPhase(name, 'Ready');
      expect(await findNode(name, spare.name)).toBeUndefined();

      await runOn(spare, (await guest.createJoinToken(name)).command);
      expect(await waitForReadyNode(name, spare.name)).toMatchObject({
        internalIp: await spare.address(),
      });
    });
  },
);
