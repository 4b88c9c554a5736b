import type { ClusterSpecInput } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { testSettings } from '../__testUtils__/testSettings';
import { testPlan } from '../distributions/__testUtils__/testPlan';
import type { EdgeCluster } from '../model/EdgeCluster';
import type { Holdings } from '../model/holdings';
import { lossesIn } from './lossRules';

const HELD: Holdings = {
  volumes: [{ worker: 1, claim: 'shop/orders' }],
  devices: [
    { name: 'old', joinedAt: '2027-01-01T00:00:00Z' },
    { name: 'new', joinedAt: '2027-03-01T00:00:00Z' },
  ],
};
const NAMED = {
  exposure: { type: 'LoadBalancer', hostname: 'api.example.com' },
} as const;
const ELSEWHERE = { host: 'north' };
const TWO = { workers: { count: 2 } };

type Spec = Partial<ClusterSpecInput>;

async function losses(
  from: Spec,
  change: Spec,
  status: object = {},
  held: Holdings | null = HELD,
) {
  const before = { ...testPlan().spec, ...from };
  const object = {
    metadata: { name: 'store' },
    spec: before,
    status: { deviceAddress: '192.0.2.1', ...status },
  } as EdgeCluster;
  const settings = testSettings({
    profiles: { default: {}, port: { apiPort: 8443 } },
  });
  const found = await lossesIn({
    object,
    before,
    after: { ...before, ...change },
    settings,
    holdings: async () => held ?? undefined,
    hostClaims: async () => ['shop/database'],
  } as never);
  return found.map(({ kind, name }) => `${kind} ${name}`);
}

describe('lossesIn', () => {
  it.each<[string, Spec, Spec, object, string[]]>([
    ['a change of words', TWO, { description: 'tills' }, {}, []],
    [
      'a move without a hostname',
      {},
      ELSEWHERE,
      {},
      ['Device old', 'Device new'],
    ],
    [
      "a scale-down beside a stopped worker's volume",
      { workers: { count: 1 } },
      { workers: { count: 0 } },
      {},
      ['Volume shop/orders'],
    ],
    ['adding a hostname', {}, NAMED, {}, []],
    ['a move with one', NAMED, ELSEWHERE, {}, []],
    [
      'a move with one that came later',
      NAMED,
      ELSEWHERE,
      { endpointSince: '2027-02-01T00:00:00Z' },
      ['Device old'],
    ],
    [
      'a move to another node port',
      { exposure: { ...NAMED.exposure, type: 'NodePort' } },
      ELSEWHERE,
      {},
      ['Device old', 'Device new'],
    ],
    [
      'a move with workers',
      { ...NAMED, ...TWO },
      ELSEWHERE,
      { workers: {} },
      ['Volume shop/orders'],
    ],
    [
      "a move with a stopped worker's volume",
      NAMED,
      ELSEWHERE,
      { workers: {} },
      ['Volume shop/orders'],
    ],
    [
      'dropping the hostname',
      NAMED,
      { exposure: { type: 'LoadBalancer' } },
      {},
      ['Device old', 'Device new'],
    ],
    [
      'a profile with another port',
      {},
      { profile: 'port' },
      {},
      ['Device old', 'Device new'],
    ],
    [
      'a new address where no device could join',
      {},
      { exposure: { type: 'NodePort' } },
      { deviceAddress: undefined },
      [],
    ],
    [
      'removing a worker without a volume',
      { workers: { count: 3 } },
      TWO,
      {},
      [],
    ],
    [
      'lifting a protection before the expiry',
      { deletionProtection: true, expiresAt: '2999-01-01T00:00:00Z' },
      { deletionProtection: false },
      {},
      [],
    ],
  ])('judges %s', async (_, from, change, status, expected) => {
    expect(await losses(from, change, status)).toEqual(expected);
  });

  it("counts the host's claims only in a move of a cluster with shared nodes", async () => {
    const shared = { workers: { shared: true } };
    const nothing = { volumes: [], devices: [] };
    expect(await losses(shared, ELSEWHERE, {}, nothing)).toEqual([
      'Volume shop/database',
    ]);
    expect(await losses(shared, { sleeping: true }, {}, nothing)).toEqual([]);
    expect(await losses({}, ELSEWHERE, {}, nothing)).toEqual([]);
  });

  it('takes a cluster that cannot say to hold what a move would lose', async () => {
    expect(await losses(TWO, ELSEWHERE, { workers: {} }, null)).toEqual([
      'Volume store',
      'Device store',
    ]);
  });
});
