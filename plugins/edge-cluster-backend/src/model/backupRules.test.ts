import type {
  ClusterSpecInput,
  Condition,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { ClusterParts, testCluster } from '../__testUtils__/testCluster';
import {
  defaultHostOf,
  TEST_BACKUPS,
  testSettings,
} from '../__testUtils__/testSettings';
import {
  assertBackupsPossible,
  assertFitsBackup,
  assertSchedule,
  heldVersion,
  safetyBackupOf,
  scheduleOf,
} from './backupRules';
import { nextRun } from './schedule';
import { SKIP_BACKUP_ANNOTATION } from './operations';
import { acceptedPart } from './specChanges';
import { withDefaults } from './specRules';

type Input = Partial<ClusterSpecInput>;

const withStore = testSettings({ backups: TEST_BACKUPS });
const withoutStore = testSettings();
const specOf = (input: Input) =>
  withDefaults(
    { owner: 'retail', ...input },
    withStore,
    defaultHostOf(withStore),
  );

describe('assertBackupsPossible', () => {
  const scheduled = (schedule: string) => specOf({ backup: { schedule } });
  const daily = scheduled('0 3 * * *');

  it('takes a new schedule only if it is one, and there is a store', () => {
    expect(() => assertBackupsPossible(daily, withStore)).not.toThrow();
    expect(() => assertSchedule(scheduled(''))).toThrow('five cron fields');
    expect(() => assertBackupsPossible(daily, withoutStore)).toThrow(
      'backup.schedule: cannot be set, since the platform team has set up no store',
    );
  });

  it('lets a cluster whose store has gone keep or drop its schedule, but not change it', () => {
    const change = (spec: typeof daily) => () =>
      assertBackupsPossible(spec, withoutStore, daily);
    expect(change(daily)).not.toThrow();
    expect(change(specOf({}))).not.toThrow();
    expect(change(scheduled('0 4 * * *'))).toThrow('no store');
  });

  it('needs a volume to put a backup on', () => {
    const fromBackup = { id: '3f2a9c81d4e7-20270131030000-a1b2c3' };
    const create = (input: Input) => () =>
      assertBackupsPossible(specOf(input), withStore);
    expect(create({ fromBackup })).not.toThrow();
    expect(create({ fromBackup, storage: { ephemeral: true } })).toThrow(
      'storage: cannot be ephemeral with fromBackup',
    );
  });
});

describe('assertFitsBackup', () => {
  const version = 'v1.34.3+k3s2';
  const fit = (input: Input) => () =>
    assertFitsBackup(specOf({ version, ...input }), specOf({ version }));

  it.each<Input>([
    { owner: 'ops', host: 'north', servers: 3, storage: { size: '9Gi' } },
    { version: 'v1.34.10+k3s1' },
    { version: 'v1.35.9+k3s1' },
  ])('allows %j', input => {
    expect(fit(input)).not.toThrow();
  });

  it.each<[Input, string]>([
    [{ distribution: 'kubernetes' }, `distribution: must be the backup's`],
    [{ network: { podCidr: '10.8.0.0/16' } }, "network: must be the backup's"],
    [{ version: 'v1.34.3+k3s1' }, 'only by v1.34.3+k3s2 up to v1.35'],
    [{ version: 'v1.33.9+k3s1' }, 'only by v1.34.3+k3s2 up to v1.35'],
    [{ version: 'v1.36.0+k3s1' }, 'only by v1.34.3+k3s2 up to v1.35'],
  ])('refuses %j', (input, message) => {
    expect(fit(input)).toThrow(message);
  });

  it('holds a cluster to the kind of nodes that the backup had', () => {
    const [shared, plain] = [{ shared: true }, {}].map(workers =>
      specOf({ workers }),
    );
    expect(() => assertFitsBackup(shared, shared)).not.toThrow();
    expect(() => assertFitsBackup(plain, shared)).toThrow(
      /workers.shared: must be true.*the source's Secrets/,
    );
    expect(() => assertFitsBackup(shared, plain)).toThrow(
      'workers.shared: cannot be true',
    );
  });
});

describe('heldVersion', () => {
  const [from, to] = ['v1.33.4+k3s1', 'v1.34.3+k3s1'];
  const upgrading = ({ spec, status }: ClusterParts) =>
    testCluster({
      spec: { version: to, ...spec },
      status: {
        apiFirstUpAt: '2027-01-01T00:00:10Z',
        appliedVersion: from,
        acceptedSpec: acceptedPart(specOf({ version: to })),
        ...status,
      },
    });
  const covering = (coversUpgradeTo: string) => ({
    status: { backups: { runs: [], coversUpgradeTo } },
  });

  it.each<[string, ClusterParts]>([
    ['by default', {}],
    [
      'whose version is no longer in the spec',
      { spec: { version: undefined } },
    ],
    ['despite the backup for an earlier one', covering(from)],
  ])('holds an upgrade %s', (_, parts) => {
    expect(heldVersion(upgrading(parts), withStore)).toBe(from);
  });

  it.each<[string, ClusterParts]>([
    ['that has its backup', covering(to)],
    ['that has begun', { status: { appliedVersion: to } }],
    ['that is to go without', { spec: { backup: { beforeUpgrade: false } } }],
    ['of a cluster that never ran', { status: { apiFirstUpAt: undefined } }],
  ])('does not hold an upgrade %s', (_, parts) => {
    expect(heldVersion(upgrading(parts), withStore)).toBeUndefined();
  });

  it('holds nothing without a store', () => {
    expect(heldVersion(upgrading({}), withoutStore)).toBeUndefined();
  });
});

describe('scheduleOf', () => {
  it('is daily, at times that ids spread over the day', () => {
    const hours = new Set<number>();
    for (let index = 0; index < 300; index++) {
      const cluster = testCluster({ status: { id: `id-${index}` } });
      const schedule = String(scheduleOf(cluster, withStore));
      expect(schedule).toMatch(/^\d+ \d+ \* \* \*$/);
      hours.add(nextRun(schedule, new Date()).getUTCHours());
    }
    expect(hours.size).toBe(24);
  });

  it.each<[Input, string | undefined]>([
    [{ backup: { schedule: '0 3 * * 1' } }, '0 3 * * 1'],
    [{ backup: { schedule: 'never' } }, undefined],
    [{ storage: { ephemeral: true } }, undefined],
  ])('of %j is %s', (spec, schedule) => {
    expect(scheduleOf(testCluster({ spec }), withStore)).toBe(schedule);
  });

  it('is none without a store, where never is accepted too', () => {
    const never = specOf({ backup: { schedule: 'never' } });
    expect(scheduleOf(testCluster(), withoutStore)).toBeUndefined();
    expect(() => assertBackupsPossible(never, withoutStore)).not.toThrow();
    expect(() => assertSchedule(never)).not.toThrow();
    expect(() => assertSchedule({ backup: { schedule: 'no' } })).toThrow(
      'or never',
    );
  });
});

describe('safetyBackupOf', () => {
  type Status = ClusterParts['status'];
  const condition = (type: string, status: string, reason: string) =>
    ({ type, status, reason } as Condition);
  const up = (status?: Status, parts?: ClusterParts) =>
    testCluster({
      ...parts,
      status: { apiFirstUpAt: '2027-01-01T00:00Z', conditions: [], ...status },
    });
  const datastoreDown = (...others: Condition[]): Status => ({
    datastore: { members: 1, ready: 0, quotaBytes: 1 },
    conditions: [condition('DatastoreReady', 'False', 'Crashing'), ...others],
  });
  const STALLED = condition('Stalled', 'True', 'Crashing');

  it.each<[string, Status, Input?]>([
    ['is healthy', {}],
    ['is asleep', datastoreDown(STALLED), { sleeping: true }],
    ['waits for its datastore', datastoreDown()],
    [
      'is stalled for another cause',
      datastoreDown(condition('Stalled', 'True', 'InvalidSpec')),
    ],
    [
      "has lost only its pods' namespace",
      { conditions: [condition('SyncerReady', 'False', 'NamespaceDeleted')] },
    ],
    ['is staging a restore', { work: { kind: 'restore', stage: 'Staging' } }],
    ['is moving', { work: { kind: 'leave', stage: 'Copying' } }],
  ])('plans one for a cluster that %s', (_, status, spec = {}) => {
    expect(safetyBackupOf(up(status, { spec }), withStore)).toEqual({
      planned: true,
      message: expect.stringMatching(/kept for 7d.*volumes are not in it/),
    });
  });

  it.each<[string, Status]>([
    ['never been up', { apiFirstUpAt: undefined }],
    ['middle of a restore', { work: { kind: 'restore', stage: 'Starting' } }],
    ['datastore does not start', datastoreDown(STALLED)],
    [
      'identity Secret is gone',
      { conditions: [condition('IdentityReady', 'False', 'IdentityLost')] },
    ],
    [
      'has lost its data',
      { conditions: [condition('DatastoreReady', 'False', 'DataLost')] },
    ],
  ])('plans none, and says "%s"', (cause, status) => {
    expect(safetyBackupOf(up(status), withStore)).toEqual({
      planned: false,
      message: expect.stringContaining(cause),
    });
  });

  it('plans one for a cluster that has lost only its rotated keys', () => {
    const conditions = [condition('IdentityReady', 'False', 'RotatedKeysLost')];

    expect(safetyBackupOf(up({ conditions }), withStore).planned).toBe(true);
  });

  it('plans none without a store, or when it is skipped', () => {
    expect(safetyBackupOf(up(), withoutStore).message).toContain('no store');
    expect(safetyBackupOf(up(), withStore, true).message).toContain(
      'skipBackup',
    );
  });

  it('heeds the annotation only in a cluster that is being deleted', () => {
    const cluster = up(
      {},
      { annotations: { [SKIP_BACKUP_ANNOTATION]: 'true' } },
    );
    expect(safetyBackupOf(cluster, withStore).planned).toBe(true);
    cluster.metadata.deletionTimestamp = '2027-01-02T00:00:00Z';
    expect(safetyBackupOf(cluster, withStore).planned).toBe(false);
  });
});
