import type { AddonStatus } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { Host } from '../../../hosts/Host';
import type { EdgeCluster } from '../../../model/EdgeCluster';
import { AddonRollouts } from './AddonRollouts';

const WAITS = 'Its upgrade waits for other clusters to go first.';
const HALTED = 'Its upgrade is halted, since it failed on the cluster a.';

const GONE =
  'Its upgrade is halted, since it failed on a cluster that is gone.';
const halted = { rollout: 'v2', by: 'id-a' };

function cluster(
  name: string,
  phase: AddonStatus['phase'] = 'Installed',
  rollout?: string,
  {
    sleeping,
    deletionTimestamp,
    ...addon
  }: { sleeping?: boolean; deletionTimestamp?: string; halted?: object } = {},
) {
  return {
    metadata: { name, deletionTimestamp },
    spec: { sleeping },
    status: {
      id: `id-${name}`,
      addons: [{ name: 'shop', phase, rollout, ...addon }],
    },
  } as EdgeCluster;
}

/** In batches of two, among clusters with these statuses. */
function rolloutsAmong(...clusters: EdgeCluster[]) {
  return new AddonRollouts(
    { clusters: { list: () => clusters } } as unknown as Host,
    2,
  );
}

const idle = (names: string) => [...names].map(name => cluster(name));

describe('Rollouts', () => {
  beforeEach(() => jest.useFakeTimers());
  afterEach(() => jest.useRealTimers());

  it('admits a batch before any status shows it, and the next as each finishes', () => {
    const rollouts = rolloutsAmong(...idle('abcd'));
    const admit = (names: string) =>
      [...names].map(name => rollouts.admit(name, 'v2')?.message);
    expect(admit('aabcb')).toEqual([
      undefined,
      undefined,
      undefined,
      WAITS,
      undefined,
    ]);
    rollouts.finish('a', 'v2');
    expect(admit('cd')).toEqual([undefined, WAITS]);
  });

  it('counts each change by itself', () => {
    const rollouts = rolloutsAmong(...idle('abc'));
    rollouts.admit('a', 'v2');
    rollouts.admit('b', 'v2');
    rollouts.finish('a', 'v3');
    expect([
      rollouts.admit('c', 'v2')?.message,
      rollouts.admit('c', 'v3'),
    ]).toEqual([WAITS, undefined]);
  });

  it('frees the place of a cluster that never began, but not of one that is slow', () => {
    const rollouts = rolloutsAmong(
      cluster('a', 'Upgrading', 'v2'),
      ...idle('bcd'),
    );
    const admit = (names: string) =>
      [...names].map(name => rollouts.admit(name, 'v2')?.message);
    expect(admit('bc')).toEqual([undefined, WAITS]);
    jest.advanceTimersByTime(61_000);
    expect(admit('cd')).toEqual([undefined, WAITS]);
  });

  it.each([
    [
      'two are upgrading',
      WAITS,
      [cluster('a', 'Upgrading', 'v2'), cluster('b', 'Upgrading', 'v2')],
    ],
    [
      'it is one of two',
      undefined,
      [cluster('a', 'Upgrading', 'v2'), cluster('z', 'Upgrading', 'v2')],
    ],
    [
      'two have finished',
      undefined,
      [cluster('a', 'Installed'), cluster('b', 'Installed')],
    ],
    [
      'one has failed',
      HALTED,
      [cluster('a', 'Failed', 'v2'), cluster('b', 'Upgrading', 'v2')],
    ],
    ['it is the one that failed', undefined, [cluster('z', 'Failed', 'v2')]],
    ['an earlier change failed', undefined, [cluster('a', 'Failed', 'v1')]],
    ['a first install failed', undefined, [cluster('a', 'Failed')]],
    [
      'the failed one is being deleted',
      HALTED,
      [
        cluster('a', 'Failed', 'v2', {
          deletionTimestamp: '2027-01-01T00:00:00Z',
        }),
      ],
    ],
    [
      'the failed one is gone',
      GONE,
      [cluster('b', 'Installed', undefined, { halted })],
    ],
    [
      'the failed one has recovered',
      undefined,
      [cluster('a'), cluster('z', 'Installed', undefined, { halted })],
    ],
    [
      'an earlier change was halted',
      undefined,
      [
        cluster('z', 'Installed', undefined, {
          halted: { ...halted, rollout: 'v1' },
        }),
      ],
    ],
    [
      'one of two is asleep',
      undefined,
      [
        cluster('a', 'Upgrading', 'v2', { sleeping: true }),
        cluster('b', 'Upgrading', 'v2'),
      ],
    ],
  ])('goes by statuses after a restart, when %s', (_what, answer, clusters) => {
    expect(rolloutsAmong(...clusters).admit('z', 'v2')?.message).toBe(answer);
  });

  it('halts for a cluster that was deleted before another saw its failure', () => {
    const rollouts = rolloutsAmong(cluster('z'));
    rollouts.fail(cluster('a'), 'v2');
    expect(rollouts.admit('z', 'v2')).toEqual({ message: GONE, halted });
  });
});
