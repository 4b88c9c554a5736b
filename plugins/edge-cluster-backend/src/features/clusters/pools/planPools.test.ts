import { testCluster } from '../../../__testUtils__/testCluster';
import type { EdgeCluster } from '../../../model/EdgeCluster';
import {
  CLAIM_ANNOTATION,
  WARM_OWNER,
  POOL_LABEL,
} from '../../../model/warmClusters';
import { planPools, PoolsState } from './planPools';
import type { Pool } from './Pool';

const NOW = Date.parse('2027-01-01T12:00:00Z');
const ago = (seconds: number) => new Date(NOW - seconds * 1000).toISOString();
const pool = (shape: string, size: number) => ({ shape, size } as Pool);

function cluster(age: number, status: object = {}): EdgeCluster {
  const object = testCluster({
    status: {
      phase: 'Ready',
      observedGeneration: 1,
      conditions: [],
      ...status,
    },
  });
  object.metadata.creationTimestamp = ago(age);
  return object;
}

function warmCluster(name: string, status?: object, age = 600): EdgeCluster {
  const { metadata, ...rest } = cluster(age, status);
  return {
    ...rest,
    metadata: { ...metadata, name, labels: { [POOL_LABEL]: name[0] } },
    spec: { owner: WARM_OWNER },
  };
}

const STARTING = { phase: 'Provisioning' };
const stalledFor = (seconds: number) => ({
  phase: 'Failed',
  conditions: [
    { type: 'Stalled', status: 'True', lastTransitionTime: ago(seconds) },
  ],
});

function plan(state: Partial<PoolsState>) {
  const { remove, refill } = planPools({
    pools: [pool('a', 1)],
    warmClusters: [],
    clusters: [],
    now: NOW,
    ...state,
  });
  return [remove.map(each => each.warmCluster.metadata.name), refill?.shape];
}

it.each<[string, EdgeCluster[], string[], string | undefined]>([
  ['leaves a full pool', [warmCluster('a1')], [], undefined],
  ['fills an empty one', [], [], 'a'],
  ['replaces a member of another shape', [warmCluster('b1')], ['b1'], 'a'],
  [
    'keeps the ready one of too many',
    [warmCluster('a1', STARTING), warmCluster('a2')],
    ['a1'],
    undefined,
  ],
  [
    'keeps a failed start for a while',
    [warmCluster('a1', stalledFor(299))],
    [],
    undefined,
  ],
  ['then replaces it', [warmCluster('a1', stalledFor(300))], ['a1'], 'a'],
  [
    'replaces one that broke at once',
    [warmCluster('a1', { ...stalledFor(0), firstReadyAt: ago(60) })],
    ['a1'],
    'a',
  ],
])('%s', (_what, warmClusters, removed, refilled) => {
  expect(plan({ warmClusters })).toEqual([removed, refilled]);
});

function claimedFor(seconds: number): EdgeCluster {
  const claimed = warmCluster('a1');
  claimed.metadata.annotations = {
    [CLAIM_ANNOTATION]: JSON.stringify({ for: 'store', at: ago(seconds) }),
  };
  return claimed;
}

it('neither counts nor removes a member that is claimed', () => {
  const warmClusters = [claimedFor(5)];
  expect(plan({ warmClusters })).toEqual([[], 'a']);
  expect(plan({ warmClusters, pools: [] })).toEqual([[], undefined]);
});

it('yields to a claim whose cluster does not exist yet', () => {
  expect(plan({ warmClusters: [claimedFor(0)] })).toEqual([[], undefined]);
});

it('fills the emptiest pool first, and starts two at a time', () => {
  const pools = [pool('a', 5), pool('b', 5)];
  const warmClusters = [warmCluster('a1', STARTING, 5)];
  expect(plan({ pools, warmClusters })).toEqual([[], 'b']);
  warmClusters.push(warmCluster('b1', STARTING, 5));
  expect(plan({ pools, warmClusters })).toEqual([[], undefined]);
});

it.each<[string, EdgeCluster, number, string | undefined]>([
  ['yields to a cluster that starts', cluster(30, STARTING), 59, undefined],
  ['yields to one that was just claimed', cluster(1), 0, undefined],
  ['does not yield for ever', cluster(30, STARTING), 60, 'a'],
  ['does not yield to one that is stuck', cluster(120, STARTING), 0, 'a'],
])('%s', (_what, other, shortFor, refilled) => {
  expect(
    plan({ clusters: [other], shortSince: NOW - shortFor * 1000 }),
  ).toEqual([[], refilled]);
});
