import type { Loss } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { Holdings } from '../../../model/holdings';
import { rotationLosses } from './rotationChecks';

const HOLDINGS: Holdings = {
  devices: [{ name: 'till-1', joinedAt: '2027-01-31T03:00:00Z' }],
  volumes: [{ worker: 0, claim: 'shop/data' }],
};

describe('the losses of a rotation', () => {
  it.each<[string, Holdings | undefined, boolean, string[]]>([
    [
      'are its devices, since a worker keeps its disk',
      HOLDINGS,
      false,
      ['Device till-1'],
    ],
    [
      'include the volumes on ephemeral workers',
      HOLDINGS,
      true,
      ['Device till-1', 'Volume shop/data'],
    ],
    [
      'are none without devices or volumes',
      { devices: [], volumes: [] },
      true,
      [],
    ],
    [
      'are assumed for a cluster that cannot be asked',
      undefined,
      true,
      ['Device store-042', 'Volume store-042'],
    ],
  ])('%s', (_, holdings, losesDisks, expected) => {
    const losses: Loss[] = rotationLosses('store-042', holdings, losesDisks);

    expect(losses.map(({ kind, name }) => `${kind} ${name}`)).toEqual(expected);
  });
});
