import type { Backup } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { backUp, completed, expectNothingOn } from '../backups/operations';
import {
  admin,
  createReadyCluster,
  deleteCluster,
  eventually,
  hostKubectl,
  isFullRun,
} from '../harness';
import { ControlPlane } from '../lifecycle/ControlPlane';
import { waitForReason } from '../support/status';
import { SEED, shuffled } from './seed';
import { Witness } from './Witness';

const REPAIRABLE = [
  'service/api',
  'service/datastore',
  'statefulset/server',
  'statefulset/datastore',
  'secret/server',
  'secret/datastore',
];

// The tests tell one story, in order.
describe(`a cluster whose parts someone deletes (seed ${SEED})`, () => {
  let witness: Witness;
  let plane: ControlPlane;

  const uidOf = (object: string) =>
    plane.kubectl(['get', object, '--output=jsonpath={.metadata.uid}']);
  const deleteNamespace = () =>
    hostKubectl(['delete', `namespace/${plane.namespace}`, '--wait=false']);

  async function lastBackup(): Promise<Backup> {
    await witness.stopWriting();
    return backUp(plane.name);
  }

  async function expectRestored({ id }: Backup) {
    await completed(await admin.restoreCluster(plane.name, { backupId: id }));
    await witness.expectWhole({ revoked: true });
    await eventually(async () =>
      expect(await plane.names('pvc')).toHaveLength(1),
    );
  }

  beforeAll(async () => {
    witness = await Witness.of(
      await createReadyCluster({ distribution: 'kubernetes' }),
    );
    plane = new ControlPlane(witness.cluster);
  });
  afterAll(() => witness.close());

  it.each(shuffled(REPAIRABLE).slice(0, isFullRun ? undefined : 1))(
    'gets its %s back',
    async object => {
      const uid = await uidOf(object);

      await plane.kubectl(['delete', object, '--cascade=foreground']);

      await eventually(async () => expect(await uidOf(object)).not.toBe(uid));
      await eventually(async () =>
        expect(await plane.pods()).toMatchObject([
          { isReady: true },
          { isReady: true },
        ]),
      );
      await witness.expectWhole();
    },
  );

  if (isFullRun) {
    it('says that its identity Secret is gone, and gets it back from a backup', async () => {
      const backup = await lastBackup();

      await plane.kubectl(['delete', 'secret/identity']);

      await waitForReason(plane.name, 'IdentityLost');
      await expectRestored(backup);
    });
  }

  it('says that its namespace is gone, starts nothing empty, and can be restored', async () => {
    const backup = await lastBackup();

    await deleteNamespace();

    await waitForReason(plane.name, 'NamespaceDeleted');
    await waitForReason(plane.name, 'IdentityLost');
    expect(await plane.pods()).toEqual([]);
    await expectRestored(backup);
  });

  it('can be deleted while its namespace goes', async () => {
    await witness.close();
    await deleteNamespace();

    await deleteCluster(plane.name);

    await expectNothingOn('default', witness.cluster);
  });
});
