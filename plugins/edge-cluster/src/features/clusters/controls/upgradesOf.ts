import type {
  Cluster,
  Options,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';

const { compare } = new Intl.Collator('en', { numeric: true });

export interface Upgrade {
  version: string;
  /** The version is more than one minor version ahead of what the servers run. */
  skips: boolean;
}

function minorOf(version: string): number {
  return Number(version.split('.')[1]);
}

/** The later versions on offer, newest first. */
export function upgradesOf(cluster: Cluster, options: Options): Upgrade[] {
  const next = minorOf(cluster.status.version ?? cluster.version) + 1;
  return options.versions
    .filter(({ distribution }) => distribution === cluster.distribution)
    .map(({ version }) => ({ version, skips: minorOf(version) > next }))
    .filter(({ version }) => compare(version, cluster.version) > 0)
    .sort((a, b) => compare(b.version, a.version));
}
