// A cluster may keep its version, or go back to the one that it ran, after that has left the offer.
import type { DistributionsConfig } from '../config/distributionsSchema';
import type { Settings } from '../config/readSettings';
import type { EdgeCluster } from './EdgeCluster';

function merged<Entry extends { version: string }>(
  lists: Array<{ versions: Entry[] }>,
): { versions: Entry[] } {
  const all = lists.flatMap(({ versions }) => versions);
  return {
    versions: all.filter(
      entry => entry === all.find(({ version }) => version === entry.version),
    ),
  };
}

/** The settings with these versions on offer too. What the config says of a version comes first. */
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

/** For a request about an existing cluster. Only the controller needs the versions' images, and it has the cluster's copy of them. */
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
