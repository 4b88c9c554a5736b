import {
  type Cluster,
  lossesOf,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { Device } from '@edge-cluster/sandbox';
import { withCrashesAt } from '../backups/crashes';
import { backUp, completed } from '../backups/operations';
import { recall, remember } from '../backups/tenantData';
import {
  createDevice,
  keyOf,
  runOn,
  waitForReadyNode,
} from '../devices/device';
import { runPod } from '../devices/pods';
import {
  admin,
  createReadyCluster,
  deleteCluster,
  eventually,
  guest,
  GUESTS,
  hostKubectl,
  type Kubectl,
  kubectlFor,
  resetBackend,
  waitForPhase,
  waitUntilGone,
  workloadImage,
} from '../harness';
import { ACCOUNT_DIR } from '../sharedNodes/tokens';
import {
  createIn,
  makeOwnCredentials,
  stillWorking,
} from '../support/adminCredentials';
import { accepts, asUser } from '../support/credentials';
import { auditLines } from './fixtures';

const STAGES = ['Halting', 'Replacing', 'Resuming', 'Recording'].map(
  stage => `default/${stage}`,
);
const IDLE = 'trap exit TERM; sleep 3600 & wait';
const PATIENTLY = { timeoutMs: 180_000 };

const newKubeconfig = async (name: string): Promise<string> =>
  (await admin.createKubeconfig(name)).kubeconfig;

const tokenOfPod = (kubectl: Kubectl, pod: string): Promise<string> =>
  eventually(
    () => kubectl(['exec', pod, '--', 'cat', `${ACCOUNT_DIR}/token`]),
    PATIENTLY,
  );

async function expectWorkingToken(
  kubectl: Kubectl,
  pod: string,
): Promise<void> {
  expect(await accepts(kubectl, await tokenOfPod(kubectl, pod))).toBe(true);
}

async function lossesOfRefusal(refused: Promise<unknown>): Promise<unknown> {
  return lossesOf(await refused.catch(error => error))
    ?.map(({ kind, name }) => `${kind} ${name}`)
    .sort();
}

beforeAll(resetBackend);

// The tests of a cluster tell one story, in order.
describe.each(['kubernetes', 'k3s'] as const)(
  'the keys of a %s cluster with a worker and a device',
  distribution => {
    let name: string;
    let namespace: string;
    let till: Device;
    let backupId: string;
    let earlier: Record<string, string>;

    async function enrol(): Promise<string> {
      const { command, token } = await guest.createJoinToken(
        name,
        { nodeName: till.name },
        { acceptLoss: true },
      );
      await runOn(till, command);
      await waitForReadyNode(name, till.name);
      return token.replace(/^K10.*::/, '');
    }

    beforeAll(async () => {
      let cluster: Cluster;
      [cluster, till] = await Promise.all([
        createReadyCluster({ distribution, workers: { count: 1 } }),
        createDevice(),
      ]);
      ({ name } = cluster);
      ({ namespace } = cluster.status);
      const kubeconfig = await newKubeconfig(name);
      const kubectl = await kubectlFor(name);
      await remember(kubectl, 'prices');
      await runPod(kubectl, 'app', 'worker-0', IDLE);
      // The cluster's own pods stay on the worker, since the device is about to be cut off.
      await enrol();
      await kubectl(['cordon', till.name]);
      const { token } = await guest.createJoinToken(
        name,
        { nodeName: 'boxed' },
        { acceptLoss: true },
      );
      const secrets = await kubectl.json<{
        items: Array<{ data: Record<string, string> }>;
      }>([
        ...['get', 'secrets', '--namespace=kube-system'],
        '--field-selector=type=bootstrap.kubernetes.io/token',
      ]);
      const workers = secrets.items.find(({ data }) =>
        atob(data['auth-extra-groups']).includes('workers'),
      )!.data;
      earlier = {
        ...(await makeOwnCredentials(kubeconfig)),
        deviceKey: asUser(kubeconfig, await keyOf(till, distribution)),
        podToken: asUser(kubeconfig, {
          token: await tokenOfPod(kubectl, 'app'),
        }),
        joinToken: asUser(kubeconfig, { token: token.replace(/^K10.*::/, '') }),
        workersToken: asUser(kubeconfig, {
          token: `${atob(workers['token-id'])}.${atob(
            workers['token-secret'],
          )}`,
        }),
      };
      backupId = (await backUp(name)).id;
    }, 600_000);

    afterAll(() => Promise.all([deleteCluster(name), till.switchOff()]));

    it('are replaced although the backend is killed at each stage, and nothing earlier works', async () => {
      const keysOfServer = async (): Promise<Record<string, string>> =>
        JSON.parse(
          await hostKubectl([
            'get',
            'secret/server',
            `--namespace=${namespace}`,
            '--output=jsonpath={.data}',
          ]),
        );
      const before = await keysOfServer();
      expect(await stillWorking(earlier)).toEqual(Object.keys(earlier));
      expect(await lossesOfRefusal(guest.rotateKeys(name))).toEqual([
        'Device boxed',
        'Device byhand',
        `Device ${till.name}`,
      ]);

      // The first kill may come before the request's answer.
      const reached = await withCrashesAt(name, STAGES, async () =>
        completed(
          await guest
            .rotateKeys(name, { acceptLoss: true })
            .catch(() => eventually(() => guest.getCluster(name))),
        ),
      );

      expect(reached).toEqual(STAGES);
      expect(await stillWorking(earlier)).toEqual([]);
      const after = await keysOfServer();
      expect(after['server-ca.crt']).toBe(before['server-ca.crt']);
      for (const file of Object.keys(after).filter(each =>
        /^(client-ca|service).*\.key$|-token$/.test(each),
      )) {
        expect([file, after[file] === before[file]]).toEqual([file, false]);
      }
      expect(auditLines('finish-rotation', name).join()).toContain('succeeded');
    }, 600_000);

    it('leave the data, the worker and its pod, whose token works', async () => {
      const kubectl = await eventually(() => kubectlFor(name));

      expect(await recall(kubectl)).toEqual(['prices']);
      expect((await guest.listNodes(name)).items).toMatchObject([
        { name: 'worker-0', ready: true },
      ]);
      await expectWorkingToken(kubectl, 'app');
    });

    it('let the device enrol again under its name, with a new command', async () => {
      await enrol();

      const kubectl = await kubectlFor(name);
      await kubectl(['cordon', till.name]);
      await runPod(kubectl, 'till', till.name, IDLE);
      await expectWorkingToken(kubectl, 'till');
    }, 400_000);

    it('stay through a restore of an earlier backup', async () => {
      const { keysRotatedAt } = (await guest.getCluster(name)).status;

      // A k3s backup from before the rotation has no password that may be trusted.
      const acceptLoss = distribution === 'k3s';

      const { status } = await completed(
        await guest.restoreCluster(
          name,
          { backupId },
          { skipBackup: true, acceptLoss },
        ),
      );

      const kubectl = await kubectlFor(name);
      expect(status.keysRotatedAt).toBe(keysRotatedAt);
      expect(await stillWorking(earlier)).toEqual([]);
      expect(await kubectl(['get', 'csr', '--output=name'])).not.toMatch(
        /pending|signed/,
      );
      const nodes = await kubectl(['get', 'nodes', '--output=name']);
      expect(nodes.includes(till.name)).toBe(!acceptLoss);
      await (acceptLoss ? enrol() : kubectl(['uncordon', till.name]));
      await waitForReadyNode(name, till.name);
      await expectWorkingToken(kubectl, 'app');
    }, 600_000);
  },
);

describe('the keys of a cluster with shared nodes and ephemeral storage', () => {
  it('are replaced with no loss, and its pod gets a token that works', async () => {
    const { name } = await createReadyCluster({
      workers: { shared: true },
      storage: { ephemeral: true },
    });
    const before = await kubectlFor(name);
    await remember(before, 'prices');
    await before([
      'run',
      'app',
      `--image=${workloadImage}`,
      '--',
      'sh',
      '-c',
      IDLE,
    ]);
    const token = await tokenOfPod(before, 'app');

    await completed(await guest.rotateKeys(name));

    const kubectl = await kubectlFor(name);
    expect(await recall(kubectl)).toEqual(['prices']);
    expect(await accepts(kubectl, token)).toBe(false);
    await expectWorkingToken(kubectl, 'app');
    await deleteCluster(name);
  }, 600_000);
});

describe('a recovery from a backup that is older than a rotation', () => {
  let name: string;
  let id: string;
  let earlier: Record<string, string>;

  const recovery = (): Parameters<typeof guest.createCluster>[0] => ({
    name,
    owner: GUESTS,
    fromBackup: { id, keepIdentity: true },
  });

  async function destroy(): Promise<void> {
    await guest.deleteCluster(name, { skipBackup: true });
    await waitUntilGone(name);
  }

  async function workingAt({ status }: Cluster): Promise<string[]> {
    const { hostname } = new URL(String(status.endpoint));
    return stillWorking(
      Object.fromEntries(
        Object.entries(earlier).map(([kind, kubeconfig]) => [
          kind,
          kubeconfig.replace(/https:\/\/[\d.]+/, `https://${hostname}`),
        ]),
      ),
    );
  }

  beforeAll(async () => {
    ({ name } = await createReadyCluster({ distribution: 'k3s' }));
    const kubectl = await kubectlFor(name);
    await remember(kubectl, 'prices');
    await createIn(kubectl, {
      apiVersion: 'v1',
      kind: 'Node',
      metadata: { name: 'till' },
    });
    earlier = await makeOwnCredentials(await newKubeconfig(name));
    ({ id } = await backUp(name));
    await completed(await guest.rotateKeys(name, { acceptLoss: true }));
    await destroy();
  }, 600_000);

  it('names the loss of the devices if no backup has the rotated keys, and then makes new ones', async () => {
    expect(await lossesOfRefusal(guest.createCluster(recovery()))).toEqual([
      `Device ${name}`,
    ]);

    await guest.createCluster(recovery(), { acceptLoss: true });
    const cluster = await waitForPhase(name, 'Ready');

    const kubectl = await kubectlFor(name);
    expect(await workingAt(cluster)).toEqual([]);
    expect(await recall(kubectl)).toEqual(['prices']);
    expect(await kubectl(['get', 'nodes,csr', '--output=name'])).toBe('');
    expect(cluster.status.operation?.message).toContain('must enrol again');
  }, 600_000);

  it('takes the rotated keys from a later backup', async () => {
    const token = await (
      await kubectlFor(name)
    )(['create', 'token', 'default']);
    const { keysRotatedAt } = (await guest.getCluster(name)).status;
    await backUp(name);
    await destroy();

    await guest.createCluster(recovery(), { acceptLoss: true });
    const cluster = await waitForPhase(name, 'Ready');

    expect(cluster.status.keysRotatedAt).toBe(keysRotatedAt);
    expect(await workingAt(cluster)).toEqual([]);
    expect(await accepts(await kubectlFor(name), token)).toBe(true);
  }, 600_000);
});
