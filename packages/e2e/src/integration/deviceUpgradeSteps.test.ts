/* eslint-disable @backstage/no-relative-monorepo-imports -- A library may not depend on a plugin. */
// The step runs against a real API server, and the test plays the devices. upgradeScript.test.ts covers their side.
import { requestDeviceUpgrades } from '../../../../plugins/edge-cluster-backend/src/features/nodes';
import { ClusterRuntime } from '../../../../plugins/edge-cluster-backend/src/engine/ClusterRuntime';
import {
  deviceUpgradesOf,
  type StoredUpgrade,
} from '../../../../plugins/edge-cluster-backend/src/model/deviceUpgrades';
import type { EdgeCluster } from '../../../../plugins/edge-cluster-backend/src/model/EdgeCluster';
import { eventually } from '../harness';
import { Kinds, type KubeClient } from '../support/backendInternals';
import { PlayedDevices } from './support/PlayedDevices';
import { VERSIONS } from './support/PodRunner';
import type { RigCluster } from './support/RigCluster';
import { manifest, MEMBER, useStepRig } from './support/StepRig';

const [NEW, OLD] = VERSIONS;
const UNTOUCHED = { cordoned: false };
const MINUTE_MS = 60_000;

const rig = useStepRig(() => ({}));
let cluster: RigCluster;
let tenant: KubeClient;
let devices: PlayedDevices;

const containing = (text: string) => expect.stringContaining(text);

async function upgradeOf(node: string): Promise<StoredUpgrade | undefined> {
  const object = (await rig.parts.host.fetch(cluster.name)) as EdgeCluster;
  return deviceUpgradesOf(object).find(upgrade => upgrade.node === node);
}

/** Each run begins with the memory of a backend that has just started, as far as this step goes. */
async function runOnce(): Promise<void> {
  cluster.runtime.invalidate('deviceUpgradeWrite');
  cluster.runtime.invalidate('deviceUpgradeCleanUp');
  expect((await cluster.run()).DevicesUpgraded).toMatchObject({
    outcome: 'done',
  });
}

function expectUpgrade(node: string, expected: object): Promise<void> {
  return eventually(async () => {
    await runOnce();
    expect(await upgradeOf(node)).toMatchObject(expected);
  });
}

async function ask(names: string[], version = OLD): Promise<void> {
  await requestDeviceUpgrades(rig.parts.host, cluster.object, {
    devices: names.map(name => ({ name, version })),
    to: NEW,
    requestedBy: MEMBER,
  });
}

async function joinAndAsk(...names: string[]): Promise<void> {
  for (const name of names) {
    await devices.join(name, OLD);
  }
  await ask(names);
}

async function bringToInstall(node: string): Promise<void> {
  await expectUpgrade(node, { phase: 'Downloading' });
  await devices.report(node, 'Downloaded');
  await expectUpgrade(node, { phase: 'Installing' });
  await runOnce();
  await devices.report(node, 'Installing');
}

async function succeed(node: string, version = NEW): Promise<void> {
  await devices.set(node, { version });
  await devices.report(node, 'Succeeded');
}

async function later(ms: number, work: () => Promise<void>): Promise<void> {
  const now = Date.now.bind(Date);
  const clock = jest.spyOn(Date, 'now').mockImplementation(() => now() + ms);
  await work().finally(() => clock.mockRestore());
}

const upgradePods = () =>
  tenant.list(Kinds.Pod, { labelSelector: 'edgecluster.dev/device-upgrade' });

async function runAppOn(
  nodeName: string,
  name: string,
  volumes: object[] = [],
): Promise<void> {
  const metadata = { name, namespace: 'default', labels: { app: name } };
  const spec = {
    nodeName,
    volumes,
    containers: [{ name: 'app', image: 'app' }],
  };
  const owner = await tenant.create(manifest(Kinds.ConfigMap, metadata));
  const ownerReferences = [
    {
      apiVersion: 'v1',
      kind: 'ConfigMap',
      name,
      uid: owner.metadata.uid,
      controller: true,
    },
  ];
  await tenant.create(
    manifest(Kinds.Pod, { ...metadata, ownerReferences }, { spec }),
  );
  await tenant.patch(`/api/v1/namespaces/default/pods/${name}/status`, {
    status: {
      phase: 'Running',
      conditions: [{ type: 'Ready', status: 'True' }],
    },
  });
}

async function isEvicted(name: string): Promise<boolean> {
  const pod = await tenant.get(Kinds.Pod, { name, namespace: 'default' });
  return !pod || Boolean(pod.metadata.deletionTimestamp);
}

beforeAll(async () => {
  cluster = await rig.createWithPods();
  cluster.allowServers();
  await cluster.until('ControllersReady');
  tenant = cluster.tenant;
  devices = new PlayedDevices(tenant);
});

afterEach(async () => {
  await tenant.text({ method: 'DELETE', path: '/api/v1/nodes' });
  await cluster.annotate('device-upgrades', null);
  rig.notifications.length = 0;
});

describe('deviceUpgradesStep (DevicesUpgraded)', () => {
  it('cordons a lone device only once it has its programs, leaves its pods, and cleans up', async () => {
    await joinAndAsk('lone');
    await runAppOn('lone', 'checkout');

    await expectUpgrade('lone', { phase: 'Downloading' });
    await eventually(async () => {
      await runOnce();
      expect(await upgradePods()).toMatchObject([
        { spec: { nodeName: 'lone' } },
      ]);
    });
    expect(JSON.stringify(await upgradePods())).toContain(
      `https://dl.k8s.io/release/${NEW}/bin/linux/arm64/kubelet.sha256`,
    );
    expect(await devices.read('lone')).toEqual({
      cordoned: false,
      'upgrade-order': expect.any(String),
    });

    await bringToInstall('lone');
    const node = await devices.read('lone');
    expect(node).toMatchObject({
      cordoned: true,
      'upgrade-install': node['upgrade-order'],
    });
    expect(await isEvicted('checkout')).toBe(false);

    await succeed('lone');
    await expectUpgrade('lone', { phase: 'Succeeded' });
    expect(await devices.read('lone')).toEqual(UNTOUCHED);
    expect(await upgradePods()).toEqual([]);
    expect(rig.notifications).toEqual([]);
  });

  it('repeats each stage safely when the write that follows it is lost', async () => {
    await joinAndAsk('crash');
    const stages = [
      ['Downloading', async () => {}],
      ['Draining', () => devices.report('crash', 'Downloaded')],
      ['Installing', async () => {}],
      ['Finishing', () => succeed('crash')],
      ['Succeeded', async () => {}],
    ] as const;

    for (const [phase, cause] of stages) {
      await cause();
      const before = await upgradeOf('crash');
      const write = jest
        .spyOn(rig.parts.host, 'annotate')
        .mockRejectedValue(new Error('killed'));
      await runOnce().finally(() => write.mockRestore());
      expect(await upgradeOf('crash')).toEqual(before);
      await expectUpgrade('crash', { phase });
    }

    expect(await devices.read('crash')).toEqual(UNTOUCHED);
  });

  it('evicts pods that can move, and waits for a disruption budget only as long as drainTime', async () => {
    await devices.join('other', NEW);
    await joinAndAsk('busy');
    await runAppOn('busy', 'free');
    await runAppOn('busy', 'held');
    await tenant.create(
      manifest(
        Kinds.PodDisruptionBudget,
        { name: 'held', namespace: 'default' },
        {
          spec: { minAvailable: 1, selector: { matchLabels: { app: 'held' } } },
        },
      ),
    );
    await expectUpgrade('busy', { phase: 'Downloading' });

    await devices.report('busy', 'Downloaded');

    await expectUpgrade('busy', {
      phase: 'Draining',
      message: containing('a disruption budget holds the pod default/held'),
    });
    await later(6 * MINUTE_MS, runOnce);
    expect(await upgradeOf('busy')).toMatchObject({ phase: 'Installing' });
    expect([await isEvicted('free'), await isEvicted('held')]).toEqual([
      true,
      false,
    ]);
  });

  it('leaves a pod with an emptyDir in place, although another node could take it', async () => {
    await devices.join('spare', NEW);
    await joinAndAsk('seller');
    await runAppOn('seller', 'sales', [
      { name: 'logs', hostPath: { path: '/var/log' } },
      { name: 'unsent', emptyDir: {} },
    ]);

    await bringToInstall('seller');

    expect(await isEvicted('sales')).toBe(false);
  });

  it('does not poll while its only device is offline, or once no upgrade is open', async () => {
    const recheck = async () => {
      await runOnce();
      return cluster.results.DevicesUpgraded.recheckInMs;
    };
    expect(await recheck()).toBeUndefined();
    await joinAndAsk('dark');
    await devices.set('dark', { ready: false });
    await expectUpgrade('dark', { message: containing('offline') });
    expect(await recheck()).toBeUndefined();

    await devices.set('dark', { ready: true });
    expect(await recheck()).toBe(2_000);
  });

  it("gives the device's cause of a failure, tells the owner, and keeps a person's cordon", async () => {
    await joinAndAsk('kiosk');
    await devices.patch('kiosk', { spec: { unschedulable: true } });
    await bringToInstall('kiosk');

    await devices.report('kiosk', 'Failed The kubelet exits.');

    await expectUpgrade('kiosk', {
      phase: 'Failed',
      message: 'The kubelet exits.',
    });
    expect(await devices.read('kiosk')).toEqual({ cordoned: true });
    expect(rig.notifications).toMatchObject([
      {
        payload: {
          title: containing('kiosk'),
          description: 'The kubelet exits.',
        },
      },
    ]);
  });

  it('takes one device at a time, and lets the others pass one that is offline', async () => {
    await joinAndAsk('away', 'first', 'second');
    await devices.set('away', { ready: false });

    await expectUpgrade('second', { message: containing('another device') });

    expect(await upgradeOf('first')).toMatchObject({ phase: 'Downloading' });
    expect(await upgradeOf('away')).toMatchObject({
      phase: 'Waiting',
      message: containing('offline'),
    });
    expect(await devices.read('away')).toEqual(UNTOUCHED);
    await devices.set('away', { ready: true });
    await devices.report('first', 'Failed No room.');
    await expectUpgrade('away', { phase: 'Downloading' });
  });

  it('uncordons a device that goes offline before it has begun to install', async () => {
    await joinAndAsk('flaky');
    await bringToInstall('flaky');
    await devices.report('flaky', 'Downloaded');

    await devices.set('flaky', { ready: false });

    await expectUpgrade('flaky', {
      phase: 'Waiting',
      message: containing('offline'),
    });
    expect(await devices.read('flaky')).toEqual(UNTOUCHED);
  });

  it('gives up on a device that never returns from installing, and spares the next', async () => {
    await joinAndAsk('lost', 'next');
    await bringToInstall('lost');
    await devices.set('lost', { ready: false });
    await runOnce();
    expect(await upgradeOf('lost')).toMatchObject({ phase: 'Installing' });

    await later(16 * MINUTE_MS, runOnce);

    await expectUpgrade('next', {
      phase: 'Cancelled',
      message: containing('lost'),
    });
    expect(await upgradeOf('lost')).toMatchObject({ phase: 'Failed' });
    expect(await devices.read('lost')).toEqual(UNTOUCHED);
    expect(await devices.read('next')).toEqual(UNTOUCHED);
  });

  it('does not believe a success while the Node has the old version', async () => {
    await joinAndAsk('liar');
    await bringToInstall('liar');

    await devices.report('liar', 'Succeeded');
    await runOnce();
    await later(16 * MINUTE_MS, runOnce);

    await expectUpgrade('liar', { phase: 'Failed', message: containing(OLD) });
  });

  it('goes through each minor version between', async () => {
    await devices.join('old', 'v1.32.9');
    await ask(['old'], 'v1.32.9');

    await bringToInstall('old');
    expect(await upgradeOf('old')).toMatchObject({ via: OLD, to: NEW });
    await succeed('old', OLD);

    await expectUpgrade('old', { phase: 'Downloading', from: OLD });
    expect((await upgradeOf('old'))?.via).toBeUndefined();
  });

  it('fails with the log of a pod that could not hand over', async () => {
    await joinAndAsk('openrc');
    await expectUpgrade('openrc', { phase: 'Downloading' });
    await runOnce();
    const [{ metadata }] = await upgradePods();

    const terminated = { exitCode: 1, message: 'The device has no systemctl.' };
    await tenant.patch(
      `/api/v1/namespaces/kube-system/pods/${metadata.name}/status`,
      {
        status: {
          phase: 'Failed',
          containerStatuses: [{ name: 'hand-over', state: { terminated } }],
        },
      },
    );

    await expectUpgrade('openrc', {
      phase: 'Failed',
      message: containing('systemctl'),
    });
  });

  it('cancels the upgrade of a device that leaves the cluster', async () => {
    await joinAndAsk('gone');
    await bringToInstall('gone');

    await tenant.delete(Kinds.Node, { name: 'gone' });

    await expectUpgrade('gone', {
      phase: 'Cancelled',
      message: containing('has left'),
    });
  });

  it('begins again after a restore has taken the order from the Node', async () => {
    await joinAndAsk('restored');
    await expectUpgrade('restored', { phase: 'Downloading' });
    const first = await upgradeOf('restored');

    const annotations = { 'edgecluster.dev/upgrade-order': null };
    await devices.patch('restored', { metadata: { annotations } });

    await expectUpgrade('restored', { phase: 'Waiting' });
    await expectUpgrade('restored', { phase: 'Downloading', id: first?.id });
    expect((await upgradeOf('restored'))?.order).not.toBe(first?.order);
  });

  it('lifts a cordon that a restore has brought back from an upgrade that is over', async () => {
    await joinAndAsk('stale');
    await devices.set('stale', { version: NEW });
    await expectUpgrade('stale', { phase: 'Succeeded' });
    const annotations = {
      'edgecluster.dev/upgrade-order': 'abc',
      'edgecluster.dev/draining-since': new Date().toISOString(),
    };
    await devices.patch('stale', {
      metadata: { annotations },
      spec: { unschedulable: true },
    });

    await runOnce();

    expect(await devices.read('stale')).toEqual(UNTOUCHED);
  });

  it('does not count against a device the time in which no backend ran', async () => {
    const afterDowntime = async (): Promise<void> => {
      const { runtime } = cluster;
      cluster.runtime = new ClusterRuntime(() => {});
      await later(20 * MINUTE_MS, runOnce).finally(() => {
        cluster.runtime.close();
        cluster.runtime = runtime;
      });
    };
    await joinAndAsk('patient');
    await expectUpgrade('patient', { phase: 'Downloading' });

    await afterDowntime();
    expect(await upgradeOf('patient')).toMatchObject({ phase: 'Downloading' });
    expect(await upgradePods()).toHaveLength(1);

    await devices.report('patient', 'Downloaded');
    await expectUpgrade('patient', { phase: 'Installing' });
    await afterDowntime();
    expect(await upgradeOf('patient')).toMatchObject({ phase: 'Installing' });
    expect(await devices.read('patient')).toHaveProperty('upgrade-install');
  });

  it('does not count against a device the time before its cluster came back', async () => {
    await joinAndAsk('sleeper');
    await bringToInstall('sleeper');
    const conditions = cluster.status.conditions.map(condition =>
      condition.type === 'Bootstrapped'
        ? { ...condition, status: 'False' as const }
        : condition,
    );
    await cluster.setStatus({ conditions });

    await later(600 * MINUTE_MS, runOnce);

    expect(await upgradeOf('sleeper')).toMatchObject({ phase: 'Installing' });
  });
});
