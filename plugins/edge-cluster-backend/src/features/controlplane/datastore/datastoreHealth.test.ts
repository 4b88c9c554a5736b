import type { ClusterPlan } from '../../../distributions/Distribution';
import {
  changing,
  type NotReady,
  stalled,
  waiting,
} from '../../../engine/results';
import type { Inspection } from './Datastore';
import { type DatastoreState, datastoreTrouble } from './datastoreHealth';
import type { MemberSlot } from './nextChange';

type Case = Partial<DatastoreState> & {
  pods?: NotReady;
  disks?: Array<MemberSlot['disk']>;
};

const quota = 100 * 1024 ** 2;
const inspection: Inspection = {
  leader: 0,
  members: [],
  statuses: new Map(),
  alarms: [],
};
const THREE = { replicas: 3, voters: 3, isSingle: false };
const FULL = {
  inspection: { ...inspection, alarms: [{ memberID: '1', alarm: 'NOSPACE' }] },
};
const CANNOT_GROW = {
  volumes: { quota, trouble: stalled('VolumeNotExpandable', '') },
};
const GROWING = { volumes: { quota, trouble: changing('VolumeGrowing', '') } };
const JOINING = {
  membership: { slots: [], progress: changing('MembersChanging', '') },
};
const SILENT = { error: new Error('no answer') };
const CRASHING = { pods: stalled('CrashLoop', '') };
const STARTING = { pods: waiting('PodStarting', '') };

function troubleOf(
  { pods, disks = [], ...state }: Case,
  ephemeral = false,
): NotReady | undefined {
  return datastoreTrouble(
    { namespace: 'ec-1', spec: { storage: { ephemeral } } } as ClusterPlan,
    {
      volumes: { quota },
      isRecreating: false,
      replicas: 1,
      voters: 1,
      readyPods: 1,
      isSingle: true,
      allAnswer: true,
      ...state,
    },
    pods,
    ordinal => disks[ordinal] ?? 'unknown',
  );
}

it.each<[string, Case, string | undefined]>([
  ['nothing wrong', { inspection }, undefined],
  [
    'an empty disk, and every other cause',
    { disks: ['empty'], ...CANNOT_GROW, ...CRASHING },
    'DataLost',
  ],
  ['a lost volume', { disks: ['lost'] }, 'DataLost'],
  [
    'two of three disks gone',
    { ...THREE, disks: ['used', 'empty', 'lost'] },
    'DataLost',
  ],
  [
    'one of three disks gone',
    { ...THREE, disks: ['empty'], ...CRASHING },
    'CrashLoop',
  ],
  [
    'empty disks while etcd answers',
    { ...THREE, inspection, disks: ['used', 'empty', 'empty'], ...JOINING },
    'MembersChanging',
  ],
  [
    'a volume that cannot grow, and a crash loop',
    { ...CANNOT_GROW, ...CRASHING, ...FULL },
    'VolumeNotExpandable',
  ],
  [
    'a new member whose pod starts',
    { ...JOINING, ...STARTING },
    'MembersChanging',
  ],
  ['a new member whose pod crashes', { ...JOINING, ...CRASHING }, 'CrashLoop'],
  [
    'a starting pod and a growing volume',
    { ...STARTING, ...GROWING },
    'PodStarting',
  ],
  [
    'a full datastore whose volume grows',
    { ...FULL, ...GROWING },
    'VolumeGrowing',
  ],
  ['a full datastore', FULL, 'DatastoreFull'],
  [
    'three members that do not answer',
    { ...THREE, ...SILENT },
    'DatastoreUnreachable',
  ],
  [
    'three silent members, one of them starting',
    { ...THREE, ...SILENT, ...STARTING },
    'PodStarting',
  ],
  ['a single member that does not answer', SILENT, undefined],
])('chooses the cause for %s', (_, state, reason) => {
  expect(troubleOf(state)?.reason).toBe(reason);
});

it('names the members that have lost their data, and says why the rest do not start', () => {
  expect(
    troubleOf({ ...THREE, disks: ['used', 'empty', 'lost'] })?.message,
  ).toMatch(/datastore-1, datastore-2.*may lack the latest writes/);
});

it('advises a larger volume only to a full datastore that has one', () => {
  expect(troubleOf(FULL)?.message).toMatch(/100 MiB.*Raise storage\.size/);
  expect(troubleOf(FULL, true)?.message).not.toContain('storage.size');
});
