import { CALLER } from '../../__testUtils__/fakeAccess';
import type { ClusterRights } from '../../api/authorization/ClusterRights';
import type { FoundCluster } from '../../api/ClusterDirectory';
import type { Host } from '../../hosts/Host';
import { describeFleet } from './describeFleet';

const OFFLINE = { total: 2, ready: 1, offline: 1 };
const CLUSTERS = Object.entries({
  up: { phase: 'Ready', devices: { total: 1, ready: 1, offline: 0 } },
  upgrading: { phase: 'Updating', version: 'v1.33.4' },
  dark: { phase: 'Ready', devices: OFFLINE },
  hidden: { phase: 'Failed', devices: OFFLINE },
}).map(
  ([name, status]) =>
    ({
      cluster: { name, host: 'east', version: 'v1.34.3', status },
    } as FoundCluster),
);
const HOSTS = new Map(
  [
    { name: 'east', clusters: {} },
    { name: 'west', clusters: { error: new Error('refused') } },
  ].map(host => [host.name, host as Host]),
);

it('totals only the clusters that the caller may list', async () => {
  const rightsFor = ({ name }: { name: string }) =>
    ({ may: () => name !== 'hidden' } as unknown as ClusterRights);
  const parts = {
    hosts: HOSTS,
    directory: { all: async () => CLUSTERS },
    authorizer: { ask: async () => rightsFor },
  };
  expect(await describeFleet(parts, CALLER)).toEqual({
    totalClusters: 3,
    phases: { Ready: 2, Updating: 1 },
    versions: { 'v1.33.4': 1, 'v1.34.3': 2 },
    withOfflineDevices: 1,
    hosts: [
      { name: 'east', available: true, message: '', clusters: 3 },
      { name: 'west', available: false, message: 'refused', clusters: 0 },
    ],
  });
});
