import type { Backup } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { auditLines } from '../access/fixtures';
import {
  admin,
  crashBackend,
  createReadyCluster,
  eventually,
  hostKubectl,
  type Kubectl,
  kubectlFor,
  request,
  restartBackend,
  SYSTEM_NAMESPACE,
  uniqueName,
  waitForPhase,
  waitUntilGone,
  withPodsHeld,
} from '../harness';
import { ControlPlane, versionsOf } from '../lifecycle/ControlPlane';
import { healthNoticesOf, noticesOf } from '../lifecycle/notifications';
import { waitForReason } from '../support/status';
import { backUp, completed, endOf } from './operations';
import { filesOf } from './storedFiles';
import { StoreRelay } from './StoreRelay';
import { annotateRetired, retiredIn } from './retiredDevices';
import { recall, remember } from './tenantData';

const OLD_KEY = { id: 'old', secret: 'o'.repeat(32) };
const NEW_KEY = { id: 'new', secret: 'n'.repeat(32) };

const name = uniqueName();
let relay: StoreRelay;
let plane: ControlPlane;
let kubectl: Kubectl;
let first: Backup;
let [newer, older] = ['', ''];

function configureKeys(...keys: object[]): Promise<void> {
  const backups = { keys, s3: { endpoint: relay.endpoint } };
  return restartBackend({ config: { edgeCluster: { backups } } });
}

async function listed(reason: string): Promise<Backup[]> {
  const { items } = await admin.listBackups({ cluster: name });
  return items.filter(backup => backup.reason === reason);
}

async function bringScheduleForward(): Promise<void> {
  const status = { nextBackupAt: new Date(Date.now() + 1_500).toISOString() };
  await hostKubectl([
    ...['patch', `edgecluster/${name}`, `--namespace=${SYSTEM_NAMESPACE}`],
    ...['--subresource=status', '--type=merge'],
    `--patch=${JSON.stringify({ status })}`,
  ]);
  // A status alone does not wake the controller.
  await admin.updateCluster(name, { description: status.nextBackupAt });
}

/** Gives the next scheduled backup once it has ended. */
async function nextScheduled(): Promise<Backup> {
  const [last] = await listed('Scheduled');
  return eventually(async () => {
    const { nextBackupAt } = (await admin.getCluster(name)).status;
    const [backup] = await listed('Scheduled');
    // Also if a write of the controller's has undone it.
    if (backup?.id === last?.id && nextBackupAt?.includes('-02-29T03:00')) {
      await bringScheduleForward();
    }
    expect(backup?.id).not.toBe(last?.id);
    expect(backup.phase).not.toBe('Running');
    return backup;
  });
}

// The tests tell one story, in order.
beforeAll(async () => {
  relay = await StoreRelay.start();
  await configureKeys(OLD_KEY);
  [newer, older] = await versionsOf('kubernetes');
  plane = new ControlPlane(
    await createReadyCluster({
      name,
      distribution: 'kubernetes',
      version: older,
      backup: { schedule: '0 3 29 2 *', keep: 1 },
    }),
  );
  kubectl = await kubectlFor(name);
  await remember(kubectl, 'a');
  first = await backUp(name);
  await remember(kubectl, 'b');
});

afterAll(() => relay.close());

it('tells the owners, and nobody else, that the cluster is ready', async () => {
  await eventually(async () =>
    expect(await healthNoticesOf('guest', name)).toMatchObject([
      {
        title: `The cluster ${name} is ready`,
        link: `/catalog/default/resource/${name}`,
      },
    ]),
  );
  expect(await healthNoticesOf('retail-member', name)).toEqual([]);
});

describe('a schedule', () => {
  let kept: Backup;

  it('prunes its own older backups, and none that was asked for', async () => {
    const pruned = await nextScheduled();

    kept = await nextScheduled();

    expect(await listed('Scheduled')).toEqual([kept]);
    expect(await filesOf(pruned.id)).toEqual([]);
    expect(await listed('OnDemand')).toEqual([first]);
    expect(auditLines('prune-backup', name).join()).toContain('succeeded');
    expect((await admin.getCluster(name)).status.nextBackupAt).toMatch(
      /-02-29T03:00:00/,
    );
  });

  it('tells the owners of a failure, and keeps the good backup', async () => {
    relay.isFull = true;

    const failed = await nextScheduled();

    expect(failed).toMatchObject({
      phase: 'Failed',
      message: expect.stringContaining('the bucket is full'),
    });
    expect(await listed('Scheduled')).toEqual([failed, kept]);
    expect(await filesOf(kept.id)).toHaveLength(2);
    expect(await filesOf(failed.id)).toEqual([]);
    expect(await noticesOf('guest', name)).toMatchObject([
      {
        title: `A backup of the cluster ${name} has failed`,
        description: expect.stringContaining('the bucket is full'),
      },
    ]);
    expect((await admin.getCluster(name)).status.phase).toBe('Ready');
  });
});

describe('an upgrade', () => {
  it('does not begin while its backup fails', async () => {
    const pods = await plane.pods();

    await admin.updateCluster(name, { version: newer });

    const { status } = await waitForReason(name, 'BackupFailed');
    expect(status.message).toContain('backup.beforeUpgrade');
    await eventually(async () =>
      expect(await healthNoticesOf('guest', name)).toMatchObject([
        {
          title: `The cluster ${name} needs attention`,
          description: status.message,
        },
      ]),
    );
    expect(await plane.pods()).toEqual(pods);
  });

  it('follows a backup of the former version, and a new one once it has been taken back', async () => {
    relay.isFull = false;
    await withPodsHeld(name, async () => {
      await admin.updateCluster(name, { description: 'once more' });
      await waitForReason(name, 'PodMissing');
      await admin.updateCluster(name, { version: older });
    });
    await waitForPhase(name, 'Ready');
    const [earlier] = await listed('Upgrade');

    await admin.updateCluster(name, { version: newer });

    expect((await waitForPhase(name, 'Ready')).status.version).toBe(newer);
    const [later] = await listed('Upgrade');
    expect([earlier, later]).toMatchObject(
      Array(2).fill({ phase: 'Completed', version: older }),
    );
    expect(later.id).not.toBe(earlier.id);
  });
});

describe('a restore', () => {
  it('is refused with the wrong key', async () => {
    await configureKeys({ ...NEW_KEY, id: OLD_KEY.id });

    const { status, body } = await request(
      'admin',
      'POST',
      `/clusters/${name}/restore`,
      { backupId: first.id },
    );

    expect([status, body.error.message]).toEqual([
      400,
      expect.stringContaining('"old" is not the one that it was made with'),
    ]);
  });

  it('fails, and keeps the data, if that cannot be backed up first', async () => {
    await configureKeys(NEW_KEY, OLD_KEY);
    relay.isFull = true;

    const operation = await endOf(
      await admin.restoreCluster(name, { backupId: first.id }),
    );

    expect(operation).toMatchObject({
      phase: 'Failed',
      message: expect.stringMatching(/skipBackup.*the bucket is full/),
    });
    expect(operation.safetyBackupId).toBeUndefined();
    await waitForPhase(name, 'Ready');
    expect(await recall(kubectl)).toEqual(['a', 'b']);
  });

  it('goes back to the former data if the restored data does not come up', async () => {
    const isOnNewVolume = `object.metadata.name == 'datastore-0' && object.spec.volumes.exists(v, v.name.startsWith('data-'))`;

    const operation = await withPodsHeld(
      name,
      async () =>
        endOf(
          await admin.restoreCluster(
            name,
            { backupId: first.id },
            { skipBackup: true },
          ),
        ),
      isOnNewVolume,
    );

    expect(operation).toMatchObject({
      phase: 'Failed',
      message: expect.stringMatching(/keeps its former data.*a test holds/),
    });
    await waitForPhase(name, 'Ready');
    expect(await recall(kubectl)).toEqual(['a', 'b']);
    await remember(kubectl, 'c');
    await eventually(async () =>
      expect(await plane.names('pvc')).toEqual(['data-datastore-0']),
    );
    expect(
      (await noticesOf('guest', name)).map(({ title }) => title),
    ).toContain(`The restore of the cluster ${name} has failed`);
  });

  it('reads a backup of an older key and version, while new ones take the first key', async () => {
    relay.isFull = false;
    await completed(await admin.restoreCluster(name, { backupId: first.id }));

    expect(await recall(await kubectlFor(name))).toEqual(['a']);
    expect([first.keyId, (await backUp(name)).keyId]).toEqual(['old', 'new']);
  });
});

describe('a last backup', () => {
  it('wakes the datastore of an expired cluster, and outlasts a full store and a crash', async () => {
    await remember(await kubectlFor(name), 'last');
    await admin.updateCluster(name, { sleeping: true });
    await waitForPhase(name, 'Sleeping');
    await annotateRetired(name, 'till-1');
    // A backup must not record a spec that no recovery could use.
    await hostKubectl([
      ...['patch', `edgecluster/${name}`, `--namespace=${SYSTEM_NAMESPACE}`],
      '--type=merge',
      `--patch=${JSON.stringify({
        spec: { workers: { count: null, autoscale: { min: 3, max: 1 } } },
      })}`,
    ]);
    await waitForReason(name, 'InvalidSpec');
    relay.isFull = true;

    await hostKubectl([
      ...['patch', `edgecluster/${name}`, `--namespace=${SYSTEM_NAMESPACE}`],
      '--type=merge',
      `--patch=${JSON.stringify({ spec: { expiresAt: new Date() } })}`,
    ]);

    expect((await waitForReason(name, 'BackupFailed')).status).toMatchObject({
      phase: 'Deleting',
      message: expect.stringMatching(/skipBackup.*the bucket is full/),
    });
    const restarting = crashBackend();
    relay.isFull = false;
    await restarting;
    await waitUntilGone(name);
    const [last, ...others] = await listed('Expiry');
    expect([last.phase, others]).toEqual(['Completed', []]);
    expect(await noticesOf('guest', name)).toContainEqual(
      expect.objectContaining({
        title: `The cluster ${name} has been deleted`,
        description: expect.stringContaining(last.id),
        link: '/edge-clusters',
      }),
    );
  });

  it('brings the cluster back with its last write and its retired devices, and without its expiry', async () => {
    const [{ backupId }] = (await admin.listDeletedClusters({ q: name })).items;

    const recovered = await createReadyCluster({
      name,
      fromBackup: { id: backupId, keepIdentity: true },
    });

    expect(await recall(await kubectlFor(name))).toEqual(['a', 'last']);
    expect(await retiredIn(name)).toEqual(['till-1']);
    expect([recovered.expiresAt, recovered.workers]).toEqual([
      undefined,
      { count: 0 },
    ]);
    expect((await admin.listDeletedClusters({ q: name })).items).toEqual([]);
  });

  it('is given up when the deletion is repeated with skipBackup', async () => {
    relay.isFull = true;
    await admin.deleteCluster(name);
    await waitForReason(name, 'BackupFailed');
    expect(await plane.pods('server')).toEqual([]);

    const answer = await admin.deleteCluster(name, { skipBackup: true });

    expect(answer.safetyBackup?.planned).toBe(false);
    await waitUntilGone(name);
    expect(await listed('Delete')).toEqual([]);
  });
});
