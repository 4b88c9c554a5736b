import type { Loss } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { Holdings } from '../../../model/holdings';
import { newAdmissions } from '../../../tenant/admissions';
import type { DeviceToken } from '../../../tenant/joinTokens';
import { rotationLosses, tokenLosses } from './rotationChecks';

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

describe('the losses among join tokens', () => {
  const held = (
    id: string,
    nodeName?: string,
    state?: 'Admitted' | 'Joined',
  ) => ({
    token: { id, nodeName, requireApproval: !nodeName } as DeviceToken['token'],
    admissions: {
      ...newAdmissions({ maxUses: 1, requireApproval: !nodeName }),
      applicants: state ? [{ name: 'till', requestedAt: '', state }] : [],
    },
  });

  it('are the tokens that a machine still needs, by node name or id', () => {
    expect(
      tokenLosses('store-042', [
        held('aaaaaa', 'boxed'),
        held('bbbbbb'),
        held('cccccc', 'joining', 'Admitted'),
        held('dddddd', 'joined', 'Joined'),
      ]),
    ).toEqual([
      {
        kind: 'Device',
        name: 'boxed',
        message: expect.stringContaining('issued again'),
      },
      {
        kind: 'Device',
        name: 'bbbbbb',
        message: expect.stringContaining('a new join command'),
      },
      expect.objectContaining({ name: 'joining' }),
    ]);
  });

  it('are assumed if the tokens cannot be listed', () => {
    expect(tokenLosses('store-042', undefined)).toMatchObject([
      { kind: 'Device', name: 'store-042' },
    ]);
  });
});
