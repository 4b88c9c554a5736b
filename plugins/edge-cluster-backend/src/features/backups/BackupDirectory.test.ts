import type { Backup } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { testCluster } from '../../__testUtils__/testCluster';
import { defaultHostOf, testSettings } from '../../__testUtils__/testSettings';
import type { ClusterDirectory } from '../../api/ClusterDirectory';
import { toCluster } from '../../api/toCluster';
import type { Host } from '../../hosts/Host';
import { BackupDirectory } from './BackupDirectory';
import type { BackupStore } from './store/BackupStore';

const [newest, older, oldest] = ['03', '02', '01'].map(day => ({
  id: `backup-${day}`,
  completedAt: `2027-01-${day}T00:00:00Z`,
}));

/** A cluster with three backups. Its host refuses the first write with a conflict. */
function clusterWithBackups() {
  const settings = testSettings();
  const object = testCluster({ status: { lastBackup: newest } });
  let stored = [newest, older, oldest];
  const annotate = jest
    .fn(
      async (
        _: unknown,
        annotations: Record<string, string>,
      ): Promise<unknown> => Object.assign(object.metadata, { annotations }),
    )
    .mockResolvedValueOnce(undefined);
  const host = {
    config: defaultHostOf(settings),
    clusters: {},
    annotate,
  } as unknown as Host;
  const found = () => ({
    host,
    object,
    cluster: toCluster(object, host, settings),
  });
  const store = {
    list: async () =>
      stored.map(summary => ({ summary, spec: {}, isWhole: true })),
    remove: async (id: string) => {
      stored = stored.filter(backup => backup.id !== id);
    },
  };
  const backups = new BackupDirectory(
    {
      all: async () => [found()],
      fresh: async () => found(),
    } as unknown as ClusterDirectory,
    settings,
    store as unknown as BackupStore,
  );
  return {
    object,
    remove: (backup: object) => backups.remove(backup as Backup),
    shown: () => found().cluster.status.lastBackup,
  };
}

it('shows the newest backup that is left, and none after the last is deleted', async () => {
  const { remove, shown } = clusterWithBackups();
  await remove(older);
  expect(shown()).toEqual(newest);
  await remove(newest);
  expect(shown()).toEqual(oldest);
  await remove(oldest);
  expect(shown()).toBeUndefined();
});

it('shows a backup that is taken after the deletion', async () => {
  const { object, remove, shown } = clusterWithBackups();
  await remove(newest);
  const lastBackup = { id: 'backup-04', completedAt: '2027-01-04T00:00:00Z' };
  Object.assign(object, { status: { ...object.status, lastBackup } });
  expect(shown()).toEqual(lastBackup);
});
