import type { FoundCluster } from '../../../api/ClusterDirectory';
import { testCluster } from '../../../__testUtils__/testCluster';
import type { BackupParts } from '../backupHandlers';
import type { OpenBackup } from '../store/BackupStore';
import { assertBackupKeepsDevices } from './backupLosses';

const ROTATED = { 'rotated-at': '2027-01-31T03:00:00.000Z' };
const K3S = { distribution: 'k3s', workers: {} };
const KUBERNETES = { distribution: 'kubernetes', workers: {} };
const SHARED = { ...KUBERNETES, workers: { shared: true } };

function withDevices(...names: string[]): FoundCluster {
  const devices = names.map(name => ({ name, joinedAt: '' }));
  const status = { apiFirstUpAt: 'then', holdings: { devices, volumes: [] } };
  return { object: testCluster({ status }) } as FoundCluster;
}

describe('a backup without rotated keys', () => {
  it.each<
    [string, object, object | undefined, FoundCluster | undefined, RegExp]
  >([
    [
      'loses devices if the rotated keys are lost',
      KUBERNETES,
      undefined,
      withDevices(),
      /would get new ones/,
    ],
    ['loses none with shared nodes', SHARED, undefined, undefined, /^none$/],
    [
      'loses none if the keys are kept',
      KUBERNETES,
      ROTATED,
      withDevices('till'),
      /^none$/,
    ],
    [
      'loses none on k3s if there was no rotation',
      K3S,
      {},
      withDevices('till'),
      /^none$/,
    ],
    [
      'loses k3s devices in a recovery',
      K3S,
      ROTATED,
      undefined,
      /node passwords/,
    ],
    [
      'loses k3s devices in a restore',
      K3S,
      ROTATED,
      withDevices('till'),
      /node passwords/,
    ],
    [
      'loses none in a k3s cluster that has none',
      K3S,
      ROTATED,
      withDevices(),
      /^none$/,
    ],
  ])('%s', async (_, spec, keys, inPlace, expected) => {
    const outcome = await assertBackupKeepsDevices(
      { backups: { keptKeys: async () => keys } } as unknown as BackupParts,
      { contents: { spec, identity: {} } } as OpenBackup,
      'store-042',
      inPlace,
    ).then(
      () => 'none',
      error => error.losses[0].message,
    );

    expect(outcome).toMatch(expected);
  });
});
