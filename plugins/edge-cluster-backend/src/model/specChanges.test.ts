import type { ClusterSpecInput } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { defaultHostOf, testSettings } from '../__testUtils__/testSettings';
import type { StoredStatus } from './EdgeCluster';
import { acceptedPart, assertMayBecome, startingPoint } from './specChanges';
import { withDefaults } from './specRules';

type Input = Partial<ClusterSpecInput>;

const settings = testSettings();
const specOf = (input: Input) =>
  withDefaults(
    {
      owner: 'retail',
      version: 'v1.34.10+k3s1',
      ...input,
    },
    settings,
    defaultHostOf(settings),
  );
const statusOf = (fields: object) =>
  ({ conditions: [], ...fields } as unknown as StoredStatus);
const accepted = acceptedPart(specOf({}));

describe('assertMayBecome', () => {
  it.each<Input>([
    { owner: 'ops', profile: 'large', workers: { count: 3 }, servers: 3 },
    { version: 'v1.34.10+k3s2' },
    { version: 'v1.35.0+k3s1' },
    { storage: { size: '2048Mi' } },
    { storage: { size: '3Gi' } },
    { exposure: { type: 'NodePort', hostname: 'a.test' } },
  ])('allows %j', input => {
    expect(() =>
      assertMayBecome(specOf(input), accepted, undefined),
    ).not.toThrow();
  });

  it.each<[string, Input]>([
    ['host: cannot be changed', { host: 'north' }],
    ['distribution: cannot be changed', { distribution: 'kubernetes' }],
    ['network: cannot be changed', { network: { serviceCidr: '10.9.0.0/16' } }],
    ['version: cannot go down', { version: 'v1.34.9+k3s2' }],
    ['version: cannot go down', { version: 'v1.33.11+k3s1' }],
    ['version: cannot skip', { version: 'v1.36.3+k3s1' }],
    ['storage: cannot be changed', { storage: { ephemeral: true } }],
    ['storage.size: must be at least 2Gi', { storage: { size: '2G' } }],
  ])('says "%s" of %j', (message, input) => {
    expect(() => assertMayBecome(specOf(input), accepted, undefined)).toThrow(
      message,
    );
  });

  it('takes an upgrade back only until a server has run it', () => {
    const upgraded = acceptedPart(specOf({ version: 'v1.35.0+k3s1' }));
    const takeBack = (startedVersion?: string) => () =>
      assertMayBecome(specOf({}), upgraded, statusOf({ startedVersion }));

    expect(takeBack('v1.34.10+k3s1')).not.toThrow();
    expect(takeBack('v1.35.0+k3s1')).toThrow('a server has run it');
    expect(takeBack(undefined)).toThrow('cannot go down');
  });

  it('counts minor versions from what runs, not from what is on its way', () => {
    const next = specOf({ version: 'v1.35.0+k3s1' });
    expect(() =>
      assertMayBecome(next, accepted, statusOf({ version: 'v1.33.4+k3s1' })),
    ).toThrow('must reach v1.34');
  });

  it('lets a size that the host has refused go back, but no further', () => {
    const status = statusOf({
      conditions: [{ reason: 'VolumeNotExpandable' }],
      datastore: { volumeSize: '1Gi' },
    });
    const shrink = (size: string) => () =>
      assertMayBecome(specOf({ storage: { size } }), accepted, status);
    expect(shrink('1Gi')).not.toThrow();
    expect(shrink('900Mi')).toThrow('must be at least 1Gi');
  });
});

describe('startingPoint', () => {
  const status = statusOf({ acceptedSpec: accepted });

  it('is a change that the controller has yet to see', () => {
    const present = specOf({ version: 'v1.35.0+k3s1' });
    expect(startingPoint(present, status)).toBe(present);
  });

  it('is not a change that the controller refuses, so that it can be undone', () => {
    const present = specOf({ version: 'v1.36.0+k3s1' });
    expect(startingPoint(present, status)).toBe(accepted);
  });
});

describe('the kind of nodes', () => {
  const shared = specOf({ workers: { shared: true } });

  it('is recorded only for shared nodes', () => {
    expect(acceptedPart(shared).workers).toEqual({ shared: true });
    expect(acceptedPart(specOf({ workers: { count: 2 } }))).toEqual(accepted);
    expect(accepted).not.toHaveProperty('workers');
  });

  it('changes in neither direction', () => {
    expect(() => assertMayBecome(shared, accepted, undefined)).toThrow(
      'workers.shared: can be turned on only at creation',
    );
    expect(() =>
      assertMayBecome(specOf({}), acceptedPart(shared), undefined),
    ).toThrow('workers.shared: cannot be turned off');
  });
});
