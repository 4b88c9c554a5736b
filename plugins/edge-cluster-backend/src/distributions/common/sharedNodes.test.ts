import type { JsonObject } from '@backstage/types';
import type { ClusterSpecInput } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { distributionOf } from '..';
import { testSettings } from '../../__testUtils__/testSettings';
import {
  createIdentityFiles,
  type Identity,
  readIdentity,
} from '../../pki/identity';
import { testPlan } from '../__testUtils__/testPlan';
import type { ApiAddresses } from '../Distribution';
import { apiAddresses } from './apiService';
import { needsServerAddresses } from './serverAddresses';
import { syncerConfig, syncerWorkload } from './syncer';

const WITHOUT_NODE_CONTROLLERS =
  'controllers=-node-lifecycle-controller,-taint-eviction-controller';

let identity: Identity;

beforeAll(async () => {
  identity = readIdentity(await createIdentityFiles('abc123'));
});

function render(input: Partial<ClusterSpecInput>, config: JsonObject = {}) {
  const settings = testSettings(config);
  const base = testPlan(
    { workers: { shared: true }, exposure: { type: 'ClusterIP' }, ...input },
    settings,
  );
  const api = {
    ...(apiAddresses(
      base,
      { spec: { clusterIP: '10.96.0.7' } },
      undefined,
    ) as ApiAddresses),
    clusterIps: { api: '10.96.0.7', https: '10.96.0.8' },
  };
  const plan = { ...base, identity, api };
  const distribution = distributionOf(plan.spec, settings.distributions);
  return { plan, distribution, server: distribution.server(plan) };
}

it('runs no scheduler, and no node controller even if the profile lists the controllers', () => {
  const serverArgs = { controllerManager: { controllers: '*,-ttl' } };
  const { server } = render(
    { distribution: 'kubernetes' },
    { profiles: { default: { serverArgs } } },
  );

  expect(server.containers.map(({ name }) => name)).toEqual([
    'kube-controller-manager',
  ]);
  expect(server.containers[0].command).toContain(
    `--${WITHOUT_NODE_CONTROLLERS},*,-ttl`,
  );
});

it('turns off what k3s has for real nodes', () => {
  const { server, distribution, plan } = render({
    distribution: 'k3s',
    servers: 3,
  });

  expect(JSON.parse(server.files['config.yaml'])).toMatchObject({
    'disable-scheduler': true,
    'disable-cloud-controller': true,
    'egress-selector-mode': 'disabled',
    disable: expect.arrayContaining([
      'coredns',
      'traefik',
      'servicelb',
      'local-storage',
    ]),
    'kube-controller-manager-arg': [
      `${WITHOUT_NODE_CONTROLLERS},*,tokencleaner`,
    ],
  });
  expect(needsServerAddresses(distribution, plan.spec)).toBe(false);
});

it.each(['k3s', 'kubernetes'] as const)(
  'gives %s a DNS with nothing that shared nodes refuse or ignore',
  name => {
    const { distribution, plan } = render({ distribution: name });
    const objects = distribution.bootstrap(plan);

    expect(Object.keys(objects)).toEqual(['ApiEndpointsApplied', 'DnsApplied']);
    expect(JSON.stringify(objects.DnsApplied)).not.toMatch(
      /priorityClassName|nodeSelector|clusterIP/,
    );
  },
);

it('gives a warm cluster the syncer that its claimant needs', () => {
  const [warm, claimed] = ['platform', 'retail'].map(owner => {
    const { plan, distribution } = render({ owner });
    const named = {
      ...plan,
      name: `of-${owner}`,
      isUnclaimed: owner === 'platform',
    };
    return syncerWorkload(
      named,
      syncerConfig(named, distribution, '10.96.0.9'),
      '',
    );
  });

  expect(claimed).toEqual(warm);
});

it("reports the profile's quota as the Node's capacity, and keeps the other defaults", () => {
  const sharedNodes = { quota: { pods: 10 }, defaultLimits: { memory: '1Gi' } };
  const { plan, distribution } = render(
    {},
    { profiles: { default: { sharedNodes } } },
  );

  expect(syncerConfig(plan, distribution, '10.96.0.9')).toMatchObject({
    capacity: { pods: '10', memory: '8Gi' },
    defaultLimits: { memory: '1Gi', cpu: '2' },
  });
});
