import type {
  Cluster,
  ClusterStatus,
  Operation,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { cluster, condition, secondsIn } from '../../../__testUtils__/fixtures';
import { timelineOf, timeToReady } from './timeline';

const DONE_AT = {
  NamespaceReady: 1,
  IdentityReady: 3,
  EndpointReady: 20,
  DatastoreReady: 13,
  ServerReady: 30,
  ControllersReady: 33,
  AccessEnforced: 30,
  Bootstrapped: 32,
  AddonsReady: 37,
  WorkersReady: 46,
  SystemPodsReady: 50,
};
const _ = undefined;

function built(doneAt = {}, status: Partial<ClusterStatus> = {}): Cluster {
  return cluster({
    firstReadyAt: secondsIn(50),
    conditions: Object.entries({ ...DONE_AT, ...doneAt }).map(([type, at]) => ({
      ...condition(type, at < 0 ? 'False' : 'True'),
      lastTransitionTime: secondsIn(Math.abs(at)),
    })),
    ...status,
  });
}
const operation = (type: Operation['type'], at: number): Operation => ({
  id: 'op1',
  type,
  phase: 'Completed',
  message: '',
  startedAt: secondsIn(at),
});

it('shows the syncer in place of the workers, and DNS after it', () => {
  const shared = { ...built({ SyncerReady: 48 }), workers: { shared: true } };

  expect(
    timelineOf(shared)
      .slice(-2)
      .map(({ type, span }) => [type, span && span.end - span.start]),
  ).toEqual([
    ['SyncerReady', 28_000],
    ['SystemPodsReady', 2_000],
  ]);
});

it.each<[string, Cluster, Array<number | undefined>, number | undefined]>([
  [
    'from the end of what each needs',
    built(),
    [1, 2, 19, 10, 10, 3, 0, 2, 5, 14, 4],
    50_000,
  ],
  [
    'as far as it has come',
    built(
      {
        Bootstrapped: -30,
        AddonsReady: -1,
        WorkersReady: -1,
        SystemPodsReady: -1,
      },
      { firstReadyAt: _ },
    ),
    [1, 2, 19, 10, 10, 3, 0, _, _, _, _],
    _,
  ],
  [
    'but not a restarted one, nor those that needed it',
    built({ ServerReady: 900 }),
    [1, 2, 19, 10, _, _, _, _, 5, 14, 4],
    50_000,
  ],
  [
    'but not one that ended before what it needs',
    built({ AccessEnforced: 25 }),
    [1, 2, 19, 10, 10, 3, _, 2, 5, 14, 4],
    50_000,
  ],
  [
    'but not the datastore if it may have slept',
    { ...built(), generation: 2 },
    [1, 2, 19, _, 10, 3, 0, 2, 5, 14, 4],
    50_000,
  ],
  [
    'of a clone',
    built({}, { operation: operation('Restore', 0) }),
    [1, 2, 19, 10, 10, 3, 0, 2, 5, 14, 4],
    50_000,
  ],
  [
    'but not from its creation after a move',
    built({}, { operation: operation('Move', 0) }),
    [_, 2, 19, 10, 10, 3, 0, 2, 5, 14, 4],
    _,
  ],
  [
    'nor after a restore, which may hide a move',
    built({}, { operation: operation('Restore', 900) }),
    [_, 2, 19, 10, 10, 3, 0, 2, 5, 14, 4],
    _,
  ],
])('times the stages %s', (_name, shown, seconds, total) => {
  expect(
    timelineOf(shown).map(({ span }) => span && (span.end - span.start) / 1000),
  ).toEqual(seconds);
  expect(timeToReady(shown)).toBe(total);
});
