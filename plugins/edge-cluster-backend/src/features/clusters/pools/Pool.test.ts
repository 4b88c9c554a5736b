import type { JsonObject } from '@backstage/types';
import type { ClusterSpecInput } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { testCluster } from '../../../__testUtils__/testCluster';
import {
  defaultHostOf,
  testSettings,
} from '../../../__testUtils__/testSettings';
import { isWarm, WARM_OWNER, POOL_LABEL } from '../../../model/warmClusters';
import { withDefaults } from '../../../model/specRules';
import { poolsOn, controlPlaneShape } from './Pool';

const CONFIG = { profiles: { default: {}, large: {} }, pools: [{ size: 2 }] };

function matches(input: Partial<ClusterSpecInput>, edit: JsonObject = {}) {
  const settings = testSettings({ ...CONFIG, ...edit });
  const host = defaultHostOf(settings);
  const spec = withDefaults({ owner: 'retail', ...input }, settings, host);
  return poolsOn('default', testSettings(CONFIG)).has(
    controlPlaneShape(spec, settings, host),
  );
}

it.each<Partial<ClusterSpecInput>>([
  {},
  { description: 'Tills', labels: { zone: 'north' }, deletionProtection: true },
  { workers: { count: 2 } },
  { workers: { shared: false } },
  { distribution: 'k3s', servers: 1, storage: { size: '2Gi' } },
])('serves a cluster with %j', input => {
  expect(matches(input)).toBe(true);
});

it.each<Partial<ClusterSpecInput>>([
  { distribution: 'kubernetes' },
  { profile: 'large' },
  { servers: 3 },
  { workers: { shared: true } },
  { storage: { size: '3Gi' } },
  { storage: { ephemeral: true } },
  { exposure: { type: 'NodePort' } },
  { exposure: { hostname: 'store.example.com' } },
  { network: { podCidr: '10.60.0.0/16' } },
  { network: { serviceCidr: '10.60.0.0/16' } },
])('does not serve one with %j', input => {
  expect(matches(input)).toBe(false);
});

it('goes stale with an edit of its profile, but not of its description', () => {
  expect(matches({}, { profiles: { default: { gcPercent: 50 } } })).toBe(false);
  expect(matches({}, { profiles: { default: { description: 'A' } } })).toBe(
    true,
  );
});

it.each([{ loadBalancerClass: 'internal' }, { annotations: { a: 'b' } }])(
  "goes stale with %j for the host's load balancers",
  exposure => {
    const hosts = { default: { inCluster: true, exposure } };
    expect(matches({}, { hosts })).toBe(false);
  },
);

it('adds up the pools of one shape, for each host', () => {
  const settings = testSettings({
    hosts: {
      default: { inCluster: true },
      lab: { inCluster: true, namespace: 'lab' },
    },
    pools: [{ size: 1 }, { size: 2, servers: 1 }, { size: 7, host: 'lab' }],
  });
  const sizes = (host: string) =>
    [...poolsOn(host, settings).values()].map(({ size }) => size);
  expect([sizes('default'), sizes('lab')]).toEqual([[3], [7]]);
});

it.each([{ host: 'gone' }, { profile: 'gone' }])(
  'refuses a pool with %j',
  wrong => {
    const settings = testSettings({ pools: [{ size: 1, ...wrong }] });
    expect(() => poolsOn('default', settings)).toThrow(/pools\.0: .*gone/);
  },
);

it('keeps clusters with shared nodes on a host that allows them to some owner', () => {
  const workers = { shared: true };
  const allowing = (...allowedOwners: string[]) =>
    testSettings({
      hosts: { default: { inCluster: true, sharedNodes: { allowedOwners } } },
      pools: [{ size: 1, workers }],
    });
  const settings = allowing('retail');
  const host = defaultHostOf(settings);
  const spec = withDefaults({ owner: 'retail', workers }, settings, host);

  expect([...poolsOn('default', settings).keys()]).toEqual([
    controlPlaneShape(spec, settings, host),
  ]);
  expect(() => poolsOn('default', allowing())).toThrow(
    /pools\.0: .*nobody in sharedNodes.allowedOwners/,
  );
});

it("does not take a team's cluster for a member because of a label", () => {
  const labelled = (owner: string) => {
    const cluster = testCluster({ spec: { owner } });
    cluster.metadata.labels = { [POOL_LABEL]: 'a' };
    return isWarm(cluster);
  };
  expect([labelled('retail'), labelled(WARM_OWNER)]).toEqual([false, true]);
});
