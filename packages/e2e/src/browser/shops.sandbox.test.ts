import { type Device, lanAddress } from '@edge-cluster/sandbox';
import { readFileSync } from 'node:fs';
import {
  createDevice,
  findNode,
  runOn,
  waitForReadyNode,
} from '../devices/device';
import {
  expectStreams,
  expectWebhook,
  podOfDevice,
  runGreeter,
  runWebhook,
} from '../devices/tunnel';
import {
  clientFor,
  eventually,
  isFullRun,
  type Kubectl,
  kubectlWith,
  RETAIL,
  uniqueName,
  waitForPhase,
  workloadImage,
} from '../harness';
import { noticesOf } from '../lifecycle/notifications';
import { openCluster } from './clusterPage';
import type { Portal } from './Portal';
import { withPortal } from './withPortal';

const MEMBER = 'retail-member';
const retail = clientFor(MEMBER);
const [OLD, NEW] = ['1.33.4', '1.34.3'];
const PATIENTLY = { timeoutMs: 240_000 };
// A device counts as back after a minute, and the all-clear waits for the whole grace time of five more.
const PAST_GRACE_TIME = { timeoutMs: 480_000 };
const UNREACHABLE = 'node.kubernetes.io/unreachable';

const asMember = (test: (portal: Portal) => Promise<void>) => () =>
  withPortal('light', test, MEMBER);

function expectRow(
  portal: Portal,
  table: string,
  row: object,
  options = PATIENTLY,
) {
  return eventually(
    async () =>
      expect(await portal.rows(table)).toContainEqual(
        expect.objectContaining(row),
      ),
    options,
  );
}

async function boot(device: Device, userData: string): Promise<void> {
  expect(await device.runCloudInit(userData)).toMatchObject({ exitCode: 0 });
}

// The tests tell one story, in order, as a team with no special rights and with the default config.
describe('two tills, each behind its own NAT', () => {
  const name = uniqueName();
  let north: Device;
  let south: Device;
  let kubeconfig: string;
  let kubectl: Kubectl;
  let southPod: string;

  const stateOf = (pod: string) =>
    kubectl([
      ...['get', `pod/${pod}`],
      '--output=jsonpath={.metadata.uid} {..containerID} {.metadata.deletionTimestamp}',
    ]);
  const addPod = (pod: string, spec: object = {}) =>
    kubectl([
      ...['run', pod, `--image=${workloadImage}`],
      `--overrides=${JSON.stringify({
        spec: {
          nodeName: south.name,
          terminationGracePeriodSeconds: 1,
          ...spec,
        },
      })}`,
      ...['--', 'sleep', '3600'],
    ]);
  const waitUntilReady = (pod: string) =>
    eventually(
      () =>
        kubectl([
          'wait',
          `pod/${pod}`,
          '--for=condition=Ready',
          '--timeout=20s',
        ]),
      PATIENTLY,
    );
  const expectNotice = (title: string) =>
    eventually(
      async () =>
        expect(await noticesOf(MEMBER, name)).toContainEqual(
          expect.objectContaining({ title }),
        ),
      PAST_GRACE_TIME,
    );

  beforeAll(async () => {
    [north, south] = await Promise.all([
      createDevice(OLD, { behindNat: true }),
      createDevice(NEW, { behindNat: true }),
      retail.createCluster({
        name,
        owner: RETAIL,
        distribution: 'kubernetes',
        version: `v${OLD}`,
      }),
    ]);
    await waitForPhase(name, 'Ready');
    ({ kubeconfig } = await retail.createKubeconfig(name));
    kubectl = kubectlWith(kubeconfig);
  });

  it(
    'enrol from cloud-init files that were made before an upgrade of the cluster, one of them by approval',
    asMember(async portal => {
      const { page } = portal;
      await openCluster(portal, name);
      await portal.openTab('Nodes');
      await portal.button('Add device').first().click();
      await page.getByLabel('Each machine waits until it is approved').check();
      await portal.button('Get command').click();
      const [file] = await Promise.all([
        page.waitForEvent('download'),
        portal.button('Download cloud-init file').click(),
      ]);
      await portal.button('Done').click();
      const { cloudInit } = await retail.createJoinToken(name, {
        nodeName: south.name,
        ttl: '365d',
      });
      await retail.updateCluster(name, { version: `v${NEW}` });
      await eventually(
        async () =>
          expect((await retail.getCluster(name)).status).toMatchObject({
            phase: 'Ready',
            version: `v${NEW}`,
          }),
        PATIENTLY,
      );

      await Promise.all([
        boot(north, readFileSync(await file.path(), 'utf8')),
        boot(south, cloudInit),
      ]);

      await expectRow(portal, 'Waiting devices', {
        Name: north.name,
        'Reported address': lanAddress,
      });
      const [waiting] = await portal.rows('Waiting devices');
      expect(
        await runOn(north, 'cat /var/log/edge-cluster-join.log'),
      ).toContain(waiting['Key fingerprint']);
      expect(await findNode(name, north.name)).toBeUndefined();
      await portal.button(`Approve ${north.name}`).click();
      for (const device of [north, south]) {
        expect(await waitForReadyNode(name, device.name)).toMatchObject({
          internalIp: lanAddress,
        });
      }
    }),
    600_000,
  );

  it('let no connection in', async () => {
    const call = (address: string) =>
      north.run(
        `curl --silent --insecure --max-time 2 https://${address}:10250`,
      );

    expect(await call(await south.address())).toMatchObject({ exitCode: 28 });
  });

  it('give logs, exec, port-forward and webhooks', async () => {
    await Promise.all(
      Object.entries({ north, south }).map(async ([shop, device]) => {
        await Promise.all([
          runGreeter(kubectl, shop, device.name),
          runWebhook(kubectl, `${shop}-hook`, podOfDevice(device)),
        ]);
        await eventually(() => kubectl(['logs', shop]));

        await expectStreams(kubeconfig, shop);
        await expectWebhook(kubectl, `${shop}-hook`);
      }),
    );
  });

  it(
    'show that one is cut off, while the other is upgraded from its row',
    asMember(async portal => {
      const { page } = portal;
      southPod = await stateOf('south');
      // This pod's eviction shows that the cluster has judged the others.
      await addPod('impatient', {
        tolerations: [
          {
            key: UNREACHABLE,
            operator: 'Exists',
            effect: 'NoExecute',
            tolerationSeconds: 1,
          },
        ],
      });
      await south.cutUplink();
      await addPod('late');

      await page.goto(`/catalog/default/resource/${name}/nodes`);
      await portal.button(`Upgrade ${north.name}`).click();
      await portal.inspect('upgrade-device');
      await page
        .getByRole('dialog')
        .getByRole('button', { name: 'Upgrade', exact: true })
        .click();
      await page
        .getByText(`Upgraded to v${NEW}`)
        .waitFor({ timeout: PATIENTLY.timeoutMs });
      await portal.inspect('upgraded-device');

      expect(await findNode(name, north.name)).toMatchObject({
        status: 'Ready',
        version: `v${NEW}`,
      });
      await eventually(() => expectStreams(kubeconfig, 'north'));

      await page.goto(`/edge-clusters/devices?cluster=${name}&ready=false`);
      await expectRow(portal, 'Devices', {
        Name: south.name,
        Status: 'Not ready',
      });
      expect(await portal.rows('Devices')).toHaveLength(1);
      if (isFullRun) {
        // The grace time is as long as Kubernetes' own wait before it evicts pods.
        await expectRow(
          portal,
          'Devices',
          { Status: 'Offline' },
          PAST_GRACE_TIME,
        );
        await portal.inspect('offline-device');
        await expectNotice(`The cluster ${name} has offline devices`);
      }
    }),
    900_000,
  );

  it('keep the pods of the one that is cut off', async () => {
    await eventually(
      async () => expect(await stateOf('impatient')).toMatch(/Z$/),
      PATIENTLY,
    );

    expect(await stateOf('south')).toBe(southPod);
    const seconds = await kubectl([
      ...['get', 'pod/south'],
      `--output=jsonpath={.spec.tolerations[?(@.key=="${UNREACHABLE}")].tolerationSeconds}`,
    ]);
    expect(Number(seconds)).toBeGreaterThan(365 * 86_400);
  });

  it('catch up when it returns', async () => {
    await south.restoreUplink();

    await waitUntilReady('late');
    await waitUntilReady('south');
    expect(await stateOf('south')).toBe(southPod);
    await eventually(() => expectStreams(kubeconfig, 'south'));
    await eventually(() => expectWebhook(kubectl, 'south-hook'));
    expect(
      (await retail.listFleetNodes({ cluster: name })).items,
    ).toMatchObject([{ ready: true }, { ready: true }]);
    if (isFullRun) {
      await expectNotice(`The cluster ${name} no longer has offline devices`);
    }
  }, 900_000);

  if (isFullRun) {
    it('start no pod after a reboot without an uplink, and the same pods once it is back', async () => {
      const [uid] = southPod.split(' ');
      await south.cutUplink();

      await south.reboot();

      await eventually(() =>
        runOn(south, "grep -q 'Unable to register node' /var/log/kubelet.log"),
      );
      expect(
        await runOn(south, 'ctr --namespace k8s.io tasks list --quiet'),
      ).toBe('');
      await south.restoreUplink();
      await eventually(() => expectStreams(kubeconfig, 'south'), PATIENTLY);
      expect(await stateOf('south')).toContain(uid);
    }, 600_000);
  }
});
