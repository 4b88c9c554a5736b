import {
  admin,
  createReadyCluster,
  waitForPhase,
  waitUntilGone,
  withPodsHeld,
} from '../harness';
import { ControlPlane } from '../lifecycle/ControlPlane';
import { noticesOf } from '../lifecycle/notifications';
import { waitForReason } from '../support/status';

const create = () =>
  createReadyCluster({
    distribution: 'kubernetes',
    backup: { schedule: 'never' },
  });

async function expectGoneWithoutBackup(name: string, cause: string) {
  await waitUntilGone(name);
  expect((await admin.listBackups({ cluster: name })).items).toEqual([]);
  expect(await noticesOf('guest', name)).toMatchObject([
    {
      title: `The cluster ${name} has been deleted`,
      description: expect.stringContaining(cause),
    },
  ]);
}

describe('the deletion of a cluster', () => {
  it('goes on without a backup if its identity is gone, and says so', async () => {
    const plane = new ControlPlane(await create());
    await plane.kubectl(['delete', 'secret/identity']);
    await waitForReason(plane.name, 'IdentityLost');

    const { safetyBackup } = await admin.deleteCluster(plane.name);

    expect(safetyBackup).toEqual({
      planned: false,
      message: 'No backup is taken, since its identity Secret is gone.',
    });
    await expectGoneWithoutBackup(plane.name, 'its identity Secret is gone');
  });

  it('goes on without one if its datastore does not come back', async () => {
    const plane = new ControlPlane(await create());

    await withPodsHeld(plane.name, async () => {
      await plane.kubectl(['delete', 'pod/datastore-0']);
      await admin.deleteCluster(plane.name);

      await expectGoneWithoutBackup(plane.name, 'datastore');
    });
  });

  it('waits for the datastore of one that sleeps, however long the host keeps it from starting', async () => {
    const { name } = await create();
    await admin.updateCluster(name, { sleeping: true });
    await waitForPhase(name, 'Sleeping');

    await withPodsHeld(name, async () => {
      await admin.deleteCluster(name);

      const { status } = await waitForReason(name, 'BackupFailed');
      expect(status.message).toMatch(/skipBackup.*does not start/);
    });

    await waitUntilGone(name);
    expect((await admin.listBackups({ cluster: name })).items).toMatchObject([
      { reason: 'Delete', phase: 'Completed' },
    ]);
  }, 600_000);
});
