import { NotFoundError } from '@backstage/errors';
import {
  Release,
  ReleaseName,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { HelmRun, HelmRuns } from './HelmRuns';
import { StoredRelease, storedReleases } from './storedReleases';

const PHASES: Record<string, Release['phase'] | undefined> = {
  deployed: 'Deployed',
  failed: 'Failed',
  uninstalling: 'Uninstalling',
};

export function releaseKey({ namespace, name }: ReleaseName): string {
  return `${namespace} ${name}`;
}

async function toRelease(
  runs: HelmRuns,
  run?: HelmRun,
  stored?: StoredRelease,
): Promise<Release | undefined> {
  const { name: chart, version } =
    (await stored?.content())?.chart.metadata ?? {};
  const known = {
    chart,
    version,
    revision: stored?.revision,
    addon: stored?.addon ?? run?.addon,
  };
  // A run of ours that has not succeeded is newer than Helm's own record.
  if (run && run.state !== 'succeeded') {
    const busy = run.chart ? 'Installing' : 'Uninstalling';
    const asked = run.chart && { chart: run.chart, version: run.version };
    const phase = run.state === 'failed' ? 'Failed' : busy;
    const message = await runs.explain(run);
    return { ...run.release, ...known, ...asked, phase, message };
  }
  if (!stored || stored.status === 'uninstalled') {
    return undefined;
  }
  const { name, namespace, status } = stored;
  const phase = PHASES[status] ?? 'Installing';
  const message = phase === 'Failed' ? '`helm history` gives the cause.' : '';
  return { name, namespace, ...known, phase, message };
}

/** The releases that Helm has stored in the cluster, whoever installed them, and those that a run of ours is installing. */
export async function listReleases(
  runs: HelmRuns,
  namespace?: string,
): Promise<Release[]> {
  const latestRuns = new Map(
    (await runs.list()).map(run => [releaseKey(run.release), run]),
  );
  const stored = await storedReleases(runs.tenant.client, { namespace });
  const byKey = new Map(stored.map(release => [releaseKey(release), release]));
  const releases: Release[] = [];
  for (const key of new Set([...latestRuns.keys(), ...byKey.keys()])) {
    const release = await toRelease(runs, latestRuns.get(key), byKey.get(key));
    if (release && (namespace ?? release.namespace) === release.namespace) {
      releases.push(release);
    }
  }
  return releases;
}

export async function readRelease(
  runs: HelmRuns,
  release: ReleaseName,
): Promise<Release> {
  // The run is read first. If it has succeeded, Helm has stored the release by then.
  const run = await runs.find(release);
  const [stored] = await storedReleases(runs.tenant.client, release);
  const found = await toRelease(runs, run, stored);
  if (!found) {
    throw new NotFoundError(
      `The cluster has no release ${release.namespace}/${release.name}`,
    );
  }
  return found;
}
