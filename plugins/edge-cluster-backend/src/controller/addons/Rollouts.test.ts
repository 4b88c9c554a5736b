import type { AddonStatus } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { Host } from '../../hosts/Host';
import { Rollouts } from './Rollouts';

const WAITS = 'Its upgrade waits for other clusters to go first.';
const HALTED = 'Its upgrade is halted, since it failed on the cluster a.';

function cluster(
  name: string,
  phase: AddonStatus['phase'],
  rollout?: string,
  deletionTimestamp?: string,
) {
  return {
    metadata: { name, deletionTimestamp },
    status: { addons: [{ name: 'shop', phase, rollout }] },
  };
}

/** In batches of two, among clusters with these statuses. */
function rolloutsAmong(...clusters: Array<ReturnType<typeof cluster>>) {
  return new Rollouts(
    { clusters: { list: () => clusters } } as unknown as Host,
    2,
  );
}

describe('Rollouts', () => {
  beforeEach(() => jest.useFakeTimers());
  afterEach(() => jest.useRealTimers());

  it('admits a batch before any status shows it, and the next as each finishes', () => {
    const rollouts = rolloutsAmong();
    const admit = (names: string) =>
      [...names].map(name => rollouts.admit(name, 'v2'));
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
    const rollouts = rolloutsAmong();
    rollouts.admit('a', 'v2');
    rollouts.admit('b', 'v2');
    rollouts.finish('a', 'v3');
    expect([rollouts.admit('c', 'v2'), rollouts.admit('c', 'v3')]).toEqual([
      WAITS,
      undefined,
    ]);
  });

  it('frees the place of a cluster that never began, but not of one that is slow', () => {
    const rollouts = rolloutsAmong(cluster('a', 'Upgrading', 'v2'));
    const admit = (names: string) =>
      [...names].map(name => rollouts.admit(name, 'v2'));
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
      undefined,
      [cluster('a', 'Failed', 'v2', '2027-01-01T00:00:00Z')],
    ],
  ])('goes by statuses after a restart, when %s', (_what, answer, clusters) => {
    expect(rolloutsAmong(...clusters).admit('z', 'v2')).toBe(answer);
  });
});
