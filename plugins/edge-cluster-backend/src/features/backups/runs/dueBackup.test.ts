import type { Operation } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { ClusterParts, testCluster } from '../../../__testUtils__/testCluster';
import {
  TEST_BACKUPS,
  testSettings,
} from '../../../__testUtils__/testSettings';
import { scheduleOf } from '../../../model/backupRules';
import type { AcceptedSpec } from '../../../model/fieldPolicies';
import {
  BACKUP_REQUEST_ANNOTATION,
  OPERATION_REQUEST_ANNOTATION,
} from '../../../model/operations';
import type { BackupRun } from '../../../model/storedWork';
import { dueBackup, nextScheduled, upgradeWait } from './dueBackup';

const settings = testSettings({ backups: TEST_BACKUPS });
const [FROM, TO] = ['v1.33.4+k3s1', 'v1.34.3+k3s1'];
const DAILY = '0 3 * * *';
const DUE_AT = '2027-01-31T03:00:00.000Z';
const A_DAY_LATER = '2027-02-01T03:00:00.000Z';
const ID = '3f2a9c81d4e7-20270131025900-a1b2c3';

const NEVER = { schedule: 'never' };
const UPGRADE = { version: TO };
const ASKED = { [BACKUP_REQUEST_ANNOTATION]: { id: ID, createdAt: DUE_AT } };
const MOVE = {
  [OPERATION_REQUEST_ANNOTATION]: {
    id: 'aaaaaaaaaaaa',
    type: 'Move',
    host: 'north',
    startedAt: DUE_AT,
  },
};

const at = (minutes: number) => new Date(Date.parse(DUE_AT) + minutes * 60_000);

/** A running cluster, whose daily backup is due at minute 0. */
const clusterWith = ({ spec, status, annotations }: ClusterParts = {}) =>
  testCluster({
    annotations,
    spec: { version: FROM, backup: { schedule: DAILY }, ...spec },
    status: {
      id: '3f2a9c81d4e7',
      apiFirstUpAt: '2027-01-01T00:00:10Z',
      appliedVersion: FROM,
      nextBackupAt: DUE_AT,
      backups: { runs: [], schedule: DAILY },
      ...status,
    },
  });

describe('dueBackup', () => {
  it("begins a scheduled one on time, under the cluster's id", () => {
    expect(dueBackup(clusterWith(), settings, at(-0.01))).toBeUndefined();
    expect(dueBackup(clusterWith(), settings, at(0))).toEqual({
      id: expect.stringMatching(/^3f2a9c81d4e7-20270131030000-[0-9a-f]{6}$/),
      createdAt: DUE_AT,
      phase: 'Running',
      reason: 'Scheduled',
    });
  });

  it('makes up for many missed times with one', () => {
    const now = new Date('2027-02-10T12:00Z');
    expect(dueBackup(clusterWith(), settings, now)?.reason).toBe('Scheduled');
    const nextBackupAt = nextScheduled(clusterWith(), settings, now, true);
    expect(nextBackupAt).toBe('2027-02-11T03:00:00.000Z');
    expect(
      dueBackup(clusterWith({ status: { nextBackupAt } }), settings, now),
    ).toBeUndefined();
  });

  it.each<[string, ClusterParts, Partial<BackupRun>]>([
    [
      'one for an upgrade before a scheduled one',
      { spec: UPGRADE },
      { reason: 'Upgrade', upgradeTo: TO, generation: 1 },
    ],
    [
      'one that is asked for before either',
      { spec: UPGRADE, annotations: ASKED },
      { reason: 'OnDemand', id: ID },
    ],
    [
      'one that is asked for before a move',
      { annotations: { ...ASKED, ...MOVE } },
      { reason: 'OnDemand', id: ID },
    ],
  ])('begins %s', (_, parts, run) => {
    expect(dueBackup(clusterWith(parts), settings, at(0))).toMatchObject(run);
  });

  it.each<[string, ClusterParts]>([
    ['says never', { spec: { backup: NEVER } }],
    ['sleeps', { spec: { ...UPGRADE, sleeping: true } }],
    ['is about to move', { spec: UPGRADE, annotations: MOVE }],
    ['never ran', { annotations: ASKED, status: { apiFirstUpAt: undefined } }],
    [
      'is being restored',
      {
        annotations: ASKED,
        status: { work: { kind: 'restore', stage: 'Staging' } },
      },
    ],
  ])('begins none in a cluster that %s', (_, parts) => {
    expect(dueBackup(clusterWith(parts), settings, at(0))).toBeUndefined();
  });

  // Or else each backup would be followed by the next, without end.
  it('covers an upgrade whose version has been taken out of the spec', () => {
    const upgrading = (coversUpgradeTo?: string) =>
      clusterWith({
        spec: { version: undefined, backup: NEVER },
        status: {
          acceptedSpec: { version: TO } as AcceptedSpec,
          backups: { runs: [], coversUpgradeTo },
        },
      });
    const run = dueBackup(upgrading(), settings, at(0));
    expect(run).toMatchObject({ reason: 'Upgrade', upgradeTo: TO });
    expect(
      dueBackup(upgrading(run?.upgradeTo), settings, at(1)),
    ).toBeUndefined();
  });
});

describe('an upgrade whose backup has failed', () => {
  const failure: BackupRun = {
    id: ID,
    createdAt: DUE_AT,
    reason: 'Upgrade',
    phase: 'Failed',
    message: 'The store is full.',
    generation: 1,
  };
  const after = (...runs: BackupRun[]) =>
    clusterWith({
      spec: { ...UPGRADE, backup: NEVER },
      status: { backups: { runs } },
    });

  it('is stalled, with the cause, until five minutes have passed', () => {
    const cluster = after({ ...failure, reason: 'OnDemand' }, failure);
    expect(dueBackup(cluster, settings, at(4))).toBeUndefined();
    expect(upgradeWait(cluster, at(4))).toMatchObject({
      reason: 'BackupFailed',
      message: expect.stringContaining('The store is full.'),
      stallAfterMs: 0,
      recheckInMs: 60_000,
    });
  });

  it.each([
    ['after five minutes', failure, 5],
    ['at once if the spec has changed', { ...failure, generation: 0 }, 1],
  ])('is tried again %s', (_, run, minute) => {
    expect(dueBackup(after(run), settings, at(minute))?.reason).toBe('Upgrade');
    expect(upgradeWait(after(run), at(minute))).toMatchObject({
      reason: 'BackingUp',
      planned: true,
    });
  });
});

describe('nextScheduled, a minute after a backup was due', () => {
  it.each<[string, ClusterParts, string | undefined]>([
    ['keeps the time that was recorded', {}, DUE_AT],
    ['starts from now', { status: { nextBackupAt: undefined } }, A_DAY_LATER],
    [
      'forgets the time of a former schedule',
      { spec: { backup: { schedule: '0 4 * * *' } } },
      '2027-01-31T04:00:00.000Z',
    ],
    ['has none during sleep', { spec: { sleeping: true } }, undefined],
    [
      'has none for a malformed schedule',
      { spec: { backup: { schedule: 'daily' } } },
      undefined,
    ],
  ])('%s', (_, parts, expected) => {
    expect(nextScheduled(clusterWith(parts), settings, at(1), false)).toBe(
      expected,
    );
  });
});

describe('the default schedule', () => {
  const spec = { backup: undefined };
  const schedule = scheduleOf(clusterWith({ spec }), settings);
  const nextAfter = (status: ClusterParts['status']) =>
    Date.parse(
      String(
        nextScheduled(
          clusterWith({ spec, status: { nextBackupAt: undefined, ...status } }),
          settings,
          at(0),
          false,
        ),
      ),
    ) - at(0).getTime();

  it('begins at its own time in a cluster that had none, and not in all at once', () => {
    const [minute, hour] = String(schedule).split(' ').map(Number);
    const next = new Date(at(0).getTime() + nextAfter({ backups: undefined }));
    expect([next.getUTCHours(), next.getUTCMinutes()]).toEqual([hour, minute]);
  });

  it('makes up for a time that the cluster slept through, soon after it wakes', () => {
    const backedUp = (minutes: number) => ({
      backups: { runs: [], schedule },
      lastBackup: { id: ID, completedAt: at(minutes).toISOString() },
    });
    expect(nextAfter(backedUp(-25 * 60))).toBe(10 * 60_000);
    expect(nextAfter(backedUp(0))).toBe(nextAfter({ backups: undefined }));
  });
});

it("begins a restore's backup once, under the id that the operation names", () => {
  const saving = (...runs: BackupRun[]) =>
    clusterWith({
      status: {
        work: { kind: 'restore', stage: 'Saving' },
        operation: { safetyBackupId: ID } as Operation,
        backups: { runs },
      },
    });
  const run = dueBackup(saving(), settings, at(0)) as BackupRun;
  expect(run).toMatchObject({ id: ID, reason: 'Restore' });
  expect(
    dueBackup(saving({ ...run, phase: 'Failed' }), settings, at(1)),
  ).toBeUndefined();
});
