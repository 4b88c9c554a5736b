import { defaultHostOf, testSettings } from '../../__testUtils__/testSettings';
import { withDefaults } from '../../model/specRules';
import type { BackupParts } from './backupHandlers';
import { BackupSource } from './BackupSource';
import type { OpenBackup } from './store/BackupStore';

const settings = testSettings();
const spec = withDefaults(
  {
    owner: 'retail',
    description: 'Tills',
    workers: { count: 2 },
    servers: 3,
    access: [{ subject: 'audit', role: 'view' }],
    expiresAt: '2999-01-01T00:00:00Z',
    sleeping: true,
  },
  settings,
  defaultHostOf(settings),
);

function defaults(keepIdentity: boolean) {
  const parts: Partial<BackupParts> = { settings, hosts: new Map() };
  return new BackupSource(
    parts as BackupParts,
    { contents: { spec } } as OpenBackup,
    { id: 'any', keepIdentity },
    { ...spec, name: 'store', labels: { region: 'north' } },
  ).defaults;
}

it('recovers a cluster awake, without the expiry and the access list that it once had', () => {
  const recovered = defaults(true);
  expect(recovered).toMatchObject({
    owner: 'group:default/retail',
    description: 'Tills',
    workers: { count: 2 },
    labels: { region: 'north' },
  });
  expect([recovered.expiresAt, recovered.access, recovered.sleeping]).toEqual([
    undefined,
    undefined,
    undefined,
  ]);
});

it('gives a clone only the shape of the control plane', () => {
  const { distribution, version, profile, storage, network } = spec;
  expect(defaults(false)).toEqual({
    distribution,
    version,
    profile,
    servers: 3,
    storage,
    network,
  });
});
