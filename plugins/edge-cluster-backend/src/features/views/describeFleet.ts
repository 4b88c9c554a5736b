import type { Fleet } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { Authorizer } from '../../api/authorization/Authorizer';
import type { Caller } from '../../api/authorization/Caller';
import type { ClusterDirectory } from '../../api/ClusterDirectory';
import type { Hosts } from '../../hosts/fleet';
import { errorMessage } from '../../util/errorMessage';

function tally(values: string[]): Record<string, number> {
  const counts = new Map<string, number>();
  for (const value of values) {
    counts.set(value, (counts.get(value) ?? 0) + 1);
  }
  return Object.fromEntries(counts);
}

/** Totals over the clusters that the caller may list. */
export async function describeFleet(
  {
    hosts,
    directory,
    authorizer,
  }: {
    hosts: Hosts;
    directory: Pick<ClusterDirectory, 'all'>;
    authorizer: Pick<Authorizer, 'ask'>;
  },
  caller: Caller,
): Promise<Omit<Fleet, 'mayCheckHosts' | 'mayOffboard'>> {
  const rightsFor = await authorizer.ask(caller);
  const clusters = (await directory.all())
    .map(({ cluster }) => cluster)
    .filter(cluster => rightsFor(cluster).may('list'));
  return {
    totalClusters: clusters.length,
    phases: tally(clusters.map(({ status }) => status.phase)),
    versions: tally(
      clusters.map(({ status, version }) => status.version ?? version),
    ),
    withOfflineDevices: clusters.filter(({ status }) => status.devices?.offline)
      .length,
    hosts: [...hosts.values()].map(({ name, clusters: { error } }) => ({
      name,
      available: !error,
      message: error ? errorMessage(error) : '',
      clusters: clusters.filter(({ host }) => host === name).length,
    })),
  };
}
