import { ClusterParts, testCluster } from '../__testUtils__/testCluster';
import {
  ARRIVING_ANNOTATION,
  BACKUP_REQUEST_ANNOTATION,
  backupRuns,
  hasDeparted,
  isArriving,
  isBusy,
  needsBackup,
  OPERATION_REQUEST_ANNOTATION,
  operationOf,
  pendingBackup,
  pendingRequest,
  runningBackup,
  toOperation,
} from './operations';
import { BackupRun, OperationRequest, workSchema } from './storedWork';

const BACKUP_ID = '3f2a9c81d4e7-20270131030000-a1b2c3';
const OTHER_ID = '3f2a9c81d4e7-20270130030000-d4e5f6';
const TIME = '2027-01-31T03:00:00.000Z';

const REQUEST: OperationRequest = {
  id: 'aaaaaaaaaaaa',
  type: 'Restore',
  startedAt: TIME,
  backupId: BACKUP_ID,
  requestKey: 'a key',
};
const ASKED = { annotations: { [OPERATION_REQUEST_ANNOTATION]: REQUEST } };
const RUNNING = {
  operation: toOperation(REQUEST),
  work: { kind: 'restore', stage: 'Staging' },
} as const;
const DONE = {
  operation: { ...RUNNING.operation, phase: 'Completed' },
} as const;

describe('an operation', () => {
  it('is shown as soon as it is asked for, in place of the last and without its key', () => {
    const cluster = testCluster({
      ...ASKED,
      status: { operation: { ...DONE.operation, id: 'bbbbbbbbbbbb' } },
    });
    expect(pendingRequest(cluster)).toEqual(REQUEST);
    expect(isBusy(cluster)).toBe(true);
    expect(operationOf(cluster)).toEqual({
      id: REQUEST.id,
      type: 'Restore',
      startedAt: TIME,
      backupId: BACKUP_ID,
      phase: 'Running',
      message: 'Waiting to begin.',
    });
  });

  it.each([
    ['running', RUNNING, true],
    ['done', DONE, false],
  ])('that is %s is not begun again by its annotation', (_, status, busy) => {
    const cluster = testCluster({ ...ASKED, status });
    expect(pendingRequest(cluster)).toBeUndefined();
    expect(operationOf(cluster)).toEqual(status.operation);
    expect(isBusy(cluster)).toBe(busy);
  });

  it.each([
    '{',
    'null',
    { ...REQUEST, id: '../other' },
    { ...REQUEST, backupId: '../other' },
    { ...REQUEST, type: 'Wipe' },
  ])('is not asked for by a malformed annotation, case %#', value => {
    const cluster = testCluster({
      annotations: { [OPERATION_REQUEST_ANNOTATION]: value },
    });
    expect(operationOf(cluster)).toBeUndefined();
    expect(isBusy(cluster)).toBe(false);
  });
});

describe('a move', () => {
  it('has departed from the switch on', () => {
    expect(hasDeparted(testCluster())).toBe(false);
    expect(
      workSchema.shape.stage.options.filter(stage =>
        hasDeparted(
          testCluster({ status: { work: { kind: 'leave', stage } } }),
        ),
      ),
    ).toEqual(['Switching', 'Leaving']);
  });

  it('is arriving while it has the annotation, even an empty one', () => {
    const annotations = { [ARRIVING_ANNOTATION]: '' };
    expect(isArriving(testCluster({ annotations }))).toBe(true);
    expect(isArriving(testCluster())).toBe(false);
  });
});

describe('a backup that is asked for', () => {
  const request = { id: BACKUP_ID, createdAt: TIME, requestKey: 'a key' };
  const run: BackupRun = { ...request, reason: 'OnDemand', phase: 'Running' };
  const earlier: BackupRun = { ...run, id: OTHER_ID, phase: 'Completed' };
  const withRuns = (runs: BackupRun[], value: object = request) =>
    testCluster({
      annotations: { [BACKUP_REQUEST_ANNOTATION]: value },
      status: { backups: { runs } },
    });

  it('is listed first, but does not run until it is in the status', () => {
    expect(backupRuns(withRuns([earlier]))).toEqual([run, earlier]);
    expect(runningBackup(withRuns([earlier]))).toBeUndefined();
    expect(runningBackup(withRuns([run, earlier]))).toEqual(run);
  });

  it.each(['Running', 'Completed', 'Failed'] as const)(
    'is listed once, and not taken again, when it is %s',
    phase => {
      const runs = [earlier, { ...run, phase }];
      expect(pendingBackup(withRuns(runs))).toBeUndefined();
      expect(backupRuns(withRuns(runs))).toEqual(runs);
    },
  );

  it('is ignored if its id is malformed', () => {
    expect(backupRuns(withRuns([], { ...request, id: '../a' }))).toEqual([]);
  });
});

describe('needsBackup', () => {
  const spec = { fromBackup: { id: BACKUP_ID } };

  it.each<[string, boolean, ClusterParts]>([
    ['a restore that is asked for', true, ASKED],
    ['a running restore', true, { status: RUNNING }],
    ['a finished restore', false, { status: DONE }],
    ['a clone that has not begun', true, { spec }],
    ['a clone that is being filled', true, { spec, status: RUNNING }],
    ['a finished clone', false, { spec, status: DONE }],
  ])('of %s is %s', (_, expected, parts) => {
    expect(needsBackup(testCluster(parts), BACKUP_ID)).toBe(expected);
    expect(needsBackup(testCluster(parts), OTHER_ID)).toBe(false);
  });
});
