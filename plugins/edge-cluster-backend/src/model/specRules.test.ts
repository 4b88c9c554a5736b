import { InputError, NotAllowedError } from '@backstage/errors';
import type { ClusterSpecInput } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { defaultHostOf, testSettings } from '../__testUtils__/testSettings';
import type { AcceptedSpec } from './fieldPolicies';
import { acceptedPart } from './specChanges';
import { assertOffered, withDefaults } from './specRules';

type Input = Partial<ClusterSpecInput>;

const OTHER_CONFIG = testSettings({
  hosts: {
    north: {
      inCluster: true,
      exposure: { type: 'NodePort' },
      workerPods: { allowedOwners: ['retail'] },
    },
  },
  profiles: { small: {}, large: {} },
  distributions: {
    k3s: {
      versions: [{ version: 'v1.36.3+k3s1' }, { version: 'v1.34.10+k3s1' }],
    },
    kubernetes: { versions: [] },
  },
});

function specOf(input: Input, settings = testSettings(), fixed?: AcceptedSpec) {
  return withDefaults(
    { owner: 'retail', ...input },
    settings,
    defaultHostOf(settings),
    fixed,
  );
}

describe('withDefaults', () => {
  it('makes a whole spec of an owner', () => {
    expect(specOf({})).toEqual({
      deletionProtection: false,
      owner: 'group:default/retail',
      host: 'default',
      distribution: 'k3s',
      version: 'v1.36.6+k3s1',
      profile: 'default',
      servers: 1,
      sleeping: false,
      workers: { count: 0 },
      storage: { size: '2Gi' },
      exposure: { type: 'LoadBalancer' },
      network: { podCidr: '10.52.0.0/16', serviceCidr: '10.53.0.0/16' },
    });
  });

  it.each<[Input, Input]>([
    [{ distribution: 'kubernetes' }, { version: 'v1.36.6' }],
    [{ workers: {} }, { workers: { count: 0 } }],
    [
      { workers: { autoscale: { min: 0, max: 3 } } },
      { workers: { autoscale: { min: 0, max: 3 } } },
    ],
    [{ storage: { ephemeral: true } }, { storage: { ephemeral: true } }],
    [{ storage: { ephemeral: false } }, { storage: { size: '2Gi' } }],
    [
      { exposure: { hostname: 'a.test' } },
      { exposure: { type: 'LoadBalancer', hostname: 'a.test' } },
    ],
    [
      { network: { podCidr: '10.8.0.0/16' } },
      { network: { podCidr: '10.8.0.0/16', serviceCidr: '10.53.0.0/16' } },
    ],
  ])('completes %j', (input, part) => {
    expect(specOf(input)).toEqual(expect.objectContaining(part));
  });

  it("takes the platform team's defaults", () => {
    expect(specOf({}, OTHER_CONFIG)).toMatchObject({
      host: 'north',
      version: 'v1.36.3+k3s1',
      profile: 'small',
      exposure: { type: 'NodePort' },
    });
  });

  it('defaults to no more storage than the limit', () => {
    const settings = testSettings({ limits: { maxStorageSize: '1Gi' } });
    expect(specOf({}, settings).storage).toEqual({ size: '1Gi' });
  });

  it('defaults to a distribution that is on offer', () => {
    const settings = testSettings({ distributions: { k3s: { versions: [] } } });
    expect(specOf({}, settings).distribution).toBe('kubernetes');
  });

  it.each<Input>([
    {},
    { distribution: 'kubernetes', storage: { ephemeral: true } },
    {
      storage: { size: '5Gi' },
      exposure: { type: 'ClusterIP' },
      network: { podCidr: '10.8.0.0/16', serviceCidr: '10.9.0.0/16' },
    },
  ])('keeps a cluster made from %j as it is when config changes', input => {
    const spec = specOf(input);
    const fixed = acceptedPart(spec);
    expect(specOf(spec, OTHER_CONFIG)).toEqual(spec);
    expect(acceptedPart(specOf({}, OTHER_CONFIG, fixed))).toEqual(fixed);
  });
});

describe('assertOffered', () => {
  const check = (input: Input) => () =>
    assertOffered(
      specOf(input, OTHER_CONFIG),
      OTHER_CONFIG,
      defaultHostOf(OTHER_CONFIG),
    );

  it.each<Input>([
    { owner: 'ops' },
    { version: 'v1.34.10+k3s1', profile: 'large' },
    { workers: { count: 2 }, network: { podCidr: '10.52.0.0/23' } },
  ])('passes %j', input => {
    expect(check(input)).not.toThrow();
  });

  it.each<[Input, string | RegExp]>([
    [{ host: 'south' }, 'host: is "south"'],
    [{ distribution: 'kubernetes' }, 'distribution: no version of kubernetes'],
    [{ version: 'v1.34.3' }, /version: .*v1.36.3\+k3s1, v1.34.10\+k3s1/],
    [{ profile: 'constructor' }, /profile: .*on offer: small, large/],
    [{ network: { podCidr: '10.0.0.0/8' } }, /network: .*must not overlap/],
    [
      { workers: { count: 2 }, network: { podCidr: '10.52.0.0/24' } },
      /workers\.count: |network(\.podCidr)?: /,
    ],
    [
      {
        workers: { autoscale: { min: 0, max: 2 } },
        network: { podCidr: '10.52.0.0/24' },
      },
      'workers.autoscale.max: must be at most 1',
    ],
  ])('refuses %j', (input, problem) => {
    expect(check(input)).toThrow(InputError);
    expect(check(input)).toThrow(problem);
  });

  it('forbids workers to an owner whom the host does not list', () => {
    const withWorkers = check({ owner: 'ops', workers: { count: 1 } });
    expect(withWorkers).toThrow(NotAllowedError);
    expect(withWorkers).toThrow('workers.count: group:default/ops may not');
    expect(
      check({ owner: 'ops', workers: { autoscale: { min: 0, max: 1 } } }),
    ).toThrow('workers.autoscale.max: group:default/ops may not');
  });
});

describe('shared nodes', () => {
  const SHARED = { workers: { shared: true } };
  const offered = (allowedOwners: string[], input: Input) => () => {
    const settings = testSettings({
      hosts: { default: { inCluster: true, sharedNodes: { allowedOwners } } },
    });
    assertOffered(specOf(input, settings), settings, defaultHostOf(settings));
  };

  it.each([
    [{ shared: true, count: 0 }, { shared: true }],
    [{ shared: false }, { count: 0 }],
    [{ shared: false, count: 2 }, { count: 2 }],
  ])('are stored in one form for %j', (workers, stored) => {
    expect(specOf({ workers }).workers).toEqual(stored);
  });

  it('stay when a spec leaves out workers', () => {
    const fixed = acceptedPart(specOf(SHARED));
    expect(specOf({}, undefined, fixed).workers).toEqual({ shared: true });
  });

  it('are for the listed owners alone, without their child groups', () => {
    expect(offered(['retail'], SHARED)).not.toThrow();
    expect(offered(['*'], SHARED)).not.toThrow();
    expect(offered([], SHARED)).toThrow(NotAllowedError);
    expect(offered(['retail'], { ...SHARED, owner: 'retail-north' })).toThrow(
      'add the owner to sharedNodes.allowedOwners',
    );
  });

  it('can sleep, but not wake, once their owner is no longer listed', () => {
    expect(offered([], { ...SHARED, sleeping: true })).not.toThrow();
    expect(offered([], { ...SHARED, sleeping: false })).toThrow(
      NotAllowedError,
    );
  });

  it('are suggested in place of workers only to an owner who may have them', () => {
    const worker = { workers: { count: 1 } };
    expect(offered(['retail'], worker)).toThrow('workers: { shared: true }');
    expect(offered(['ops'], worker)).toThrow(/workerPods.allowedOwners.$/);
  });
});
