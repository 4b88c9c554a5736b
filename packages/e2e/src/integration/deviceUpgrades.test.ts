/* eslint-disable @backstage/no-relative-monorepo-imports -- A library may not depend on a plugin. */
import { setTimeout as sleep } from 'node:timers/promises';
import { hostTransport } from '../../../../plugins/edge-cluster-backend/src/kube/hostTransport';
import {
  admin,
  createReadyCluster,
  eventually,
  guest,
  request,
  waitForPhase,
  writeTempFile,
} from '../harness';
import { KubeClient } from '../support/backendInternals';
import { putNode } from './support/host';
import { PlayedDevices } from './support/PlayedDevices';
import { offering, usePodRunner, VERSIONS } from './support/PodRunner';
import { startPlugin } from './support/testBackend';

const [NEW, OLD] = VERSIONS;
const runner = usePodRunner();
runner.takesDevices = true;

let name: string;
let devices: PlayedDevices;
let transport: KubeClient['transport'];

const containing = (text: string) => expect.stringContaining(text);
const configure = (deviceUpgrades: object = {}) =>
  startPlugin({
    distributions: offering(),
    host: { tenantRoute: 'portForward' },
    deviceUpgrades,
  });
const post = (node: string) =>
  request('guest', 'POST', `/clusters/${name}/nodes/${node}/upgrade`);
const until = (node: string, upgrade: object) =>
  eventually(async () =>
    expect(await guest.getNodeUpgrade(name, node)).toMatchObject(upgrade),
  );

async function historyOf(node: string): Promise<string[]> {
  const { items } = await guest.listEvents(name, { source: 'change' });
  return items
    .filter(({ reason }) => reason.startsWith('NodeUpgrade'))
    .map(({ message }) => message)
    .filter(message => message.includes(`device ${node}`))
    .reverse();
}

beforeAll(async () => {
  await putNode('node');
  await configure();
  ({ name } = await createReadyCluster({
    version: OLD,
    exposure: { hostname: runner.hostname },
  }));
  const { kubeconfig } = await admin.createKubeconfig(name);
  transport = hostTransport({
    kubeconfig: writeTempFile('config', kubeconfig),
  });
  devices = new PlayedDevices(new KubeClient(transport));
});

afterAll(() => transport.close());

describe('upgrading a device', () => {
  it("has nothing to do for a device that runs the cluster's version", async () => {
    await devices.join('till', OLD);

    expect(await post('till')).toMatchObject({
      status: 200,
      body: { name: 'till', pending: false },
    });
    await expect(guest.getNodeUpgrade(name, 'till')).rejects.toMatchObject({
      statusCode: 404,
    });
  });

  it('takes a repeat for the same request, and gives a device that returns the version that its cluster has then', async () => {
    await devices.set('till', { version: 'v1.33.0', ready: false });
    const { upgrade } = await guest.upgradeNode(name, 'till');
    expect(await post('till')).toMatchObject({
      status: 202,
      body: { upgrade: { id: upgrade?.id, from: 'v1.33.0', to: OLD } },
    });

    await admin.updateCluster(name, { version: NEW });
    await waitForPhase(name, 'Ready');
    await devices.set('till', { version: OLD });

    await until('till', { phase: 'Downloading', from: OLD, to: NEW });
  });

  it('can be neither cancelled nor uncordoned once the device installs', async () => {
    await devices.report('till', 'Downloaded');
    await until('till', { phase: 'Installing' });

    for (const call of [guest.cancelNodeUpgrade, guest.uncordonNode]) {
      await expect(call.call(guest, name, 'till')).rejects.toMatchObject({
        statusCode: 409,
      });
    }
    expect((await guest.getCluster(name)).status.phase).toBe('Ready');
  });

  it('shows the outcome on the row, in the details and in the history', async () => {
    await devices.set('till', { version: NEW });
    await devices.report('till', 'Succeeded');
    await until('till', { phase: 'Succeeded' });

    const upgrade = { phase: 'Succeeded', requestedBy: 'user:default/guest' };
    expect(await guest.getNode(name, 'till')).toMatchObject({ upgrade });
    expect((await guest.listNodes(name)).items).toMatchObject([{ upgrade }]);
    expect(await historyOf('till')).toEqual([
      `user:default/guest asked to upgrade the device till from v1.33.0 to ${OLD}`,
      `edge-cluster upgraded the device till from ${OLD} to ${NEW}`,
    ]);
  });

  it('withdraws the order of an upgrade that is cancelled, and stores nothing in a dry run', async () => {
    await devices.join('kiosk', OLD);
    await guest.upgradeNode(name, 'kiosk');
    await until('kiosk', { phase: 'Downloading' });

    await guest.cancelNodeUpgrade(name, 'kiosk');
    await guest.cancelNodeUpgrade(name, 'kiosk');
    await guest.upgradeNode(name, 'kiosk', { dryRun: true });

    await eventually(async () =>
      expect(await devices.read('kiosk')).toEqual({ cordoned: false }),
    );
    await until('kiosk', { phase: 'Cancelled' });
    expect(await historyOf('kiosk')).toHaveLength(2);
  });

  it('begins when an offline device returns, which nothing polls for', async () => {
    await devices.set('kiosk', { ready: false });
    await guest.upgradeNode(name, 'kiosk');
    await until('kiosk', { message: containing('offline') });
    // The step looks once more after each write.
    await sleep(5_000);

    await devices.set('kiosk', { ready: true });

    await eventually(
      async () =>
        expect((await guest.getNodeUpgrade(name, 'kiosk')).phase).toBe(
          'Downloading',
        ),
      { timeoutMs: 10_000 },
    );
    await guest.cancelNodeUpgrade(name, 'kiosk');
    await until('kiosk', { phase: 'Cancelled' });
  });

  it.each([
    ['worker-7', OLD, { 'edgecluster.dev/worker': 'true' }, 'is a worker pod'],
    ['ancient', 'v1.31.2', {}, 'no v1.32 is on offer'],
    // A device that gives itself a worker's label stays a device.
    ['labelled', 'v1.31.2', { 'edgecluster.dev/worker': 'true' }, 'no v1.32'],
    ['nameless', 'unknown', {}, 'no version'],
  ])('is refused for %s', async (node, version, labels, cause) => {
    await devices.join(node, version, labels);

    expect(await post(node)).toMatchObject({
      status: 409,
      body: { error: { message: containing(cause) } },
    });
  });

  it.each(['none', 'No%2FName'])('answers 404 for the node %s', async node => {
    expect((await post(node)).status).toBe(404);
  });

  it('is refused with a mirror whose checksums cannot be trusted', async () => {
    await configure({ mirrors: { kubernetes: 'http://mirror.invalid' } });

    expect(await post('kiosk')).toMatchObject({
      status: 409,
      body: { error: { message: containing('deviceUpgrades.digests') } },
    });
  });

  it('can be read and cancelled, but not requested, while the cluster sleeps', async () => {
    await configure();
    await devices.set('kiosk', { ready: false });
    await guest.upgradeNode(name, 'kiosk');
    await until('kiosk', { message: containing('offline') });
    await admin.updateCluster(name, { sleeping: true }, { acceptLoss: true });
    await waitForPhase(name, 'Sleeping');

    expect(await guest.cancelNodeUpgrade(name, 'kiosk')).toMatchObject({
      phase: 'Cancelled',
    });
    expect(await post('kiosk')).toMatchObject({
      status: 409,
      body: { error: { message: containing('asleep') } },
    });
  });
});
