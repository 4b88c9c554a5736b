// A cluster may keep its version, or go back to the one that it ran, after that has left the offer.
import type { DistributionsConfig } from '../config/distributionsSchema';
import type { Settings } from '../config/readSettings';
import type { EdgeCluster } from './EdgeCluster';

function merged<Entry extends { version: string }>(
  lists: Array<{ versions: Entry[] }>,
): { versions: Entry[] } {
  const all = lists.flatMap(({ versions }) => versions);
  const byVersion = Map.groupBy(all, ({ version }) => version);
  return { versions: [...byVersion.values()].map(([first]) => first) };
}

/** The settings with more versions on offer. The config's own entry for a version wins. */
export function alsoOffering(
  settings: Settings,
  more: DistributionsConfig[],
): Settings {
  const all = [settings.distributions, ...more];
  return {
    ...settings,
    distributions: {
      k3s: merged(all.map(({ k3s }) => k3s)),
      kubernetes: merged(all.map(({ kubernetes }) => kubernetes)),
    },
  };
}

/** The settings with the cluster's own versions on offer, for checking a request. The entries have no images, which only the controller needs. */
export function withOwnVersions(
  settings: Settings,
  { status }: EdgeCluster,
): Settings {
  const { acceptedSpec, startedVersion = acceptedSpec?.version } = status ?? {};
  if (!acceptedSpec || !startedVersion) {
    return settings;
  }
  const versions = [acceptedSpec.version, startedVersion].map(version => ({
    version,
    images: {},
  }));
  const none = { versions: [] };
  return alsoOffering(settings, [
    { k3s: none, kubernetes: none, [acceptedSpec.distribution]: { versions } },
  ]);
}
