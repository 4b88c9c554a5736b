import type { ClusterSpec } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type {
  AddonConfig,
  HelmSource,
  ManifestSource,
} from '../config/addonSchema';
import type { Settings } from '../config/readSettings';
import { expandPreset } from './presets';
import type { Preset, PresetTarget } from './presets/Preset';
import { isRecord, mergePatch } from '../util/json';
import { invalid, notOnOffer } from './invalid';

type Values = Record<string, unknown>;

/** An entry of the catalog, as it is for one cluster. */
export interface Addon {
  name: string;
  description?: string;
  dependsOn: string[];
  namespace: string;
  helm?: HelmSource;
  values: Values;
  openValues: string[];
  passwordSecret?: Preset['passwordSecret'];
  manifests: ManifestSource[];
  objects: Values[];
  externalCloudProvider: boolean;
}

export interface WantedAddon extends Addon {
  /** What the cluster sets over `values`. */
  ownValues: Values;
}

export function addonFor(
  name: string,
  config: AddonConfig,
  target: PresetTarget,
): Addon {
  const preset: Partial<Preset> = config.preset
    ? expandPreset(config.preset, target)
    : {};
  const helm = config.helm ?? preset.helm;
  return {
    name,
    description: config.description ?? preset.description,
    dependsOn: config.dependsOn,
    // A preset's objects name their namespace in their RBAC too.
    namespace:
      (preset.objects ? undefined : config.namespace) ??
      preset.namespace ??
      (helm ? name : 'default'),
    helm,
    values: preset.values
      ? (mergePatch(preset.values, config.values ?? {}) as Values)
      : config.values ?? {},
    openValues: config.openValues ?? preset.openValues ?? [],
    passwordSecret: preset.passwordSecret,
    manifests: config.manifests ?? [],
    objects: preset.objects ?? [],
    externalCloudProvider: preset.externalCloudProvider ?? false,
  };
}

/** The first value that is set, and is neither open nor inside one that is. */
function closedValue(
  value: unknown,
  open: string[][],
  path: string[],
): string | undefined {
  const onTheWay = open.filter(parts =>
    path.every((part, index) => index >= parts.length || parts[index] === part),
  );
  if (onTheWay.some(parts => parts.length <= path.length)) {
    return undefined;
  }
  if (!isRecord(value) || (path.length > 0 && onTheWay.length === 0)) {
    return path.join('.');
  }
  return Object.entries(value)
    .map(([key, child]) => closedValue(child, onTheWay, [...path, key]))
    .find(found => found !== undefined);
}

/** A cluster's add-ons and all that they depend on, each after its dependencies. Throws for one that it may not have. */
export function wantedAddons(
  clusterName: string,
  spec: ClusterSpec,
  settings: Settings,
  api?: PresetTarget['api'],
): WantedAddon[] {
  const { distribution, network, addons: listed = [] } = spec;
  const wanted = new Map<string, WantedAddon>();
  const add = (name: string, field: string): void => {
    const config = settings.addons.get(name);
    if (!config) {
      throw notOnOffer(`${field}.name`, name, settings.addons.keys());
    }
    if (!config.distributions.includes(distribution)) {
      throw invalid(
        `${field}.name`,
        `the add-on "${name}" does not suit the distribution ${distribution}`,
      );
    }
    if (!wanted.has(name)) {
      config.dependsOn.forEach(dependency => add(dependency, field));
      const ownValues = listed.find(entry => entry.name === name)?.values ?? {};
      wanted.set(name, {
        ...addonFor(name, config, {
          clusterName,
          distribution,
          podCidr: network.podCidr,
          api,
        }),
        ownValues,
      });
    }
  };
  listed.forEach(({ name, values = {} }, index) => {
    add(name, `addons.${index}`);
    const open = wanted.get(name)?.openValues ?? [];
    const closed = closedValue(
      values,
      open.map(path => path.split('.')),
      [],
    );
    if (closed !== undefined) {
      throw invalid(
        `addons.${index}.values.${closed}`,
        `is not open to users (open: ${open.join(', ') || 'none'})`,
      );
    }
  });
  return [...wanted.values()];
}
