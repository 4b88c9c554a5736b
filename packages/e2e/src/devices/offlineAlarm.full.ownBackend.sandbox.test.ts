import { setTimeout as sleep } from 'node:timers/promises';
import { backUp, completed } from '../backups/operations';
import {
  admin,
  crashBackend,
  createReadyCluster,
  eventually,
  kubectlFor,
  restartBackend,
} from '../harness';
import { noticesOf } from '../lifecycle/notifications';
import { addNodes } from '../support/madeUpNodes';

const GRACE_MS = 5_000;
const PATIENTLY = { timeoutMs: 240_000 };

it("keeps a dead shop's alarm through a killed backend and a restore, until its device is retired", async () => {
  await restartBackend({
    config: { edgeCluster: { deviceGraceTime: `${GRACE_MS / 1000}s` } },
  });
  const { name } = await createReadyCluster({ distribution: 'kubernetes' });
  const kubectl = await kubectlFor(name);
  const inbox = async () =>
    (await noticesOf('guest', name))
      .filter(({ topic }) => topic === 'Device health')
      .map(({ title }) => title);
  const till = async () =>
    (await admin.listFleetNodes({ cluster: name })).items[0];
  const alarm = [`The cluster ${name} has offline devices`];

  await addNodes(kubectl, { till: {} });
  const backup = await backUp(name);
  // No kubelet reports, so the controller manager marks the node as it would a device that is switched off.
  await eventually(async () => expect(await inbox()).toEqual(alarm), PATIENTLY);
  await crashBackend();

  await completed(
    await admin.restoreCluster(
      name,
      { backupId: backup.id },
      { acceptLoss: true, skipBackup: true },
    ),
  );
  await eventually(async () => expect((await till()).stale).toBeUndefined());
  await eventually(
    async () => expect((await till()).ready).toBe(false),
    PATIENTLY,
  );
  await sleep(2 * GRACE_MS);
  expect(await inbox()).toEqual(alarm);

  await admin.retireNode(name, 'till');
  await eventually(async () =>
    expect(await inbox()).toEqual([
      `The cluster ${name} no longer has offline devices`,
    ]),
  );
  const { items } = await admin.listEvents(name, { source: 'change' });
  expect(
    items.map(({ reason }) => reason).filter(reason => /^Device/.test(reason)),
  ).toEqual(['DeviceRemoved', 'DeviceOffline', 'DeviceJoined']);
}, 900_000);
