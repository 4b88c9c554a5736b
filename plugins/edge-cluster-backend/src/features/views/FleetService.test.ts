import { accessTo, admittedTo, CALLER } from '../../__testUtils__/fakeAccess';
import { loopbackTenants } from '../../__testUtils__/LoopbackTenant';
import { tableOf } from '../../__testUtils__/tables';
import type { Host } from '../../hosts/Host';
import { COUNT_LIMITS, FleetService } from './FleetService';
import type { ClusterRights } from '../../api/authorization/ClusterRights';
import type { AuthorizedCluster } from '../../api/TenantAccess';

jest.setTimeout(30_000);
const tenantThat = loopbackTenants();

const CLUSTERS = [
  ['up', 'Ready'],
  ['silent', 'Degraded'],
  ['narrow', 'Ready'],
  ['hidden', 'Failed'],
].map(
  ([name, phase]) =>
    ({
      ...admittedTo(name),
      cluster: { name, host: 'east', status: { phase } },
    } as AuthorizedCluster),
);
const HOSTS = new Map(
  [
    { name: 'east', clusters: {} },
    { name: 'west', clusters: { error: new Error('refused') } },
  ].map(host => [host.name, host as Host]),
);

async function fleetWith(limits: Partial<typeof COUNT_LIMITS> = {}) {
  const up = await tenantThat(() =>
    tableOf({ Status: 'Ready,SchedulingDisabled' }, null, null),
  );
  const silent = await tenantThat(() => undefined);
  const entered: string[] = [];
  const fleet = new FleetService(
    HOSTS,
    { all: async () => CLUSTERS },
    {
      ask:
        async () =>
        ({ name }) =>
          ({
            may: () => name !== 'hidden',
            sees: () => name !== 'narrow',
          } as unknown as ClusterRights),
    },
    {
      withSession: (authorized, work) => {
        const { name } = authorized.cluster;
        entered.push(name);
        return accessTo((name === 'silent' ? silent : up).client).withSession(
          authorized,
          work,
        );
      },
    },
    { ...COUNT_LIMITS, ...limits },
  );
  return { fleet, entered };
}

it('totals only the clusters that the caller may list', async () => {
  const { fleet } = await fleetWith();
  expect(await fleet.describe(CALLER)).toEqual({
    totalClusters: 3,
    phases: { Ready: 2, Degraded: 1 },
    hosts: [
      { name: 'east', available: true, message: '', clusters: 3 },
      { name: 'west', available: false, message: 'refused', clusters: 0 },
    ],
  });
});

it.each([{ tenantMs: 1_000 }, { tenantMs: 60_000, requestMs: 1_000 }])(
  'counts nodes where it may and can within %j, and asks each tenant once',
  async limits => {
    const { fleet, entered } = await fleetWith(limits);
    const count = () =>
      fleet.countNodes(CALLER, 'up,up,silent,narrow,hidden,none');
    const expected = { clusters: { up: { ready: 2, total: 2 } } };
    expect([await count(), await count()]).toEqual([expected, expected]);
    expect(entered).toEqual(['up', 'silent']);
  },
);

it('takes no names, but not bad ones or too many', async () => {
  const { fleet } = await fleetWith();
  expect(await fleet.countNodes(CALLER, '')).toEqual({ clusters: {} });
  await expect(fleet.countNodes(CALLER, 'a,B')).rejects.toThrow(
    'Invalid query. clusters',
  );
  await expect(
    fleet.countNodes(CALLER, Array(101).fill('a').join()),
  ).rejects.toThrow('at most 100');
});
