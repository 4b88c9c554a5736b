import type { ClusterSpec } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type {
  AddonConfig,
  HelmSource,
  ManifestSource,
} from '../config/addonSchema';
import type { Settings } from '../config/readSettings';
import { isRecord, mergePatch } from '../util/json';
import { invalid, notOnOffer } from './invalid';
import { expandPreset, isCloudPreset } from './presets/expandPreset';
import type { Preset, PresetTarget } from './presets/Preset';

type Values = Record<string, unknown>;

/** An entry of the add-on catalog, expanded for one cluster. */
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
  /** The values from the cluster's spec, which override `values`. */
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
    // A preset's RBAC objects name their namespace, so the config cannot move them.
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

/** The dotted path of the first value that is set but is not open to users. */
function closedValue(
  value: unknown,
  open: string[][],
  path: string[] = [],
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

function configOf(
  name: string,
  settings: Settings,
  field: string,
): AddonConfig {
  const config = settings.addons.get(name);
  if (!config) {
    throw notOnOffer(field, name, settings.addons.keys());
  }
  return config;
}

/** An add-on's name, after the names of all that it depends on. The config has been checked for cycles. */
function withDependencies(name: string, settings: Settings): string[] {
  const dependsOn = settings.addons.get(name)?.dependsOn ?? [];
  return [...dependsOn.flatMap(each => withDependencies(each, settings)), name];
}

/** An entry of the catalog as it is for any cluster: its description, dependencies and open values are the same for all. */
export function catalogEntry(name: string, config: AddonConfig): Addon {
  return addonFor(name, config, {
    clusterName: name,
    distribution: 'k3s',
    podCidr: '',
  });
}

/** The add-on, or one that it depends on, that cannot work on shared nodes. */
export function addonThatNeedsOwnNodes(
  name: string,
  settings: Settings,
): string | undefined {
  return withDependencies(name, settings).findLast(each =>
    isCloudPreset(settings.addons.get(each)?.preset),
  );
}

/** Throws for an add-on that is not on offer or does not suit the distribution or the nodes, and for a value that is not open to users. */
export function assertAddonsAllowed(
  { distribution, workers, addons = [] }: ClusterSpec,
  settings: Settings,
): void {
  addons.forEach(({ name, values = {} }, index) => {
    const field = `addons.${index}.name`;
    const unsuited = withDependencies(name, settings).findLast(
      each =>
        !configOf(each, settings, field).distributions.includes(distribution),
    );
    if (unsuited) {
      throw invalid(
        field,
        `the add-on "${unsuited}" does not suit the distribution ${distribution}`,
      );
    }
    const forMachines =
      workers.shared && addonThatNeedsOwnNodes(name, settings);
    if (forMachines) {
      throw invalid(
        field,
        `the add-on "${forMachines}" manages a cloud's machines, and a cluster with shared nodes has none`,
      );
    }
    const { openValues } = catalogEntry(name, configOf(name, settings, field));
    const closed = closedValue(
      values,
      openValues.map(path => path.split('.')),
    );
    if (closed !== undefined) {
      throw invalid(
        `addons.${index}.values.${closed}`,
        `is not open to users (open: ${openValues.join(', ') || 'none'})`,
      );
    }
  });
}

/** The add-ons of a valid spec and all that they depend on, each after its dependencies. */
export function wantedAddons(
  clusterName: string,
  { distribution, network: { podCidr }, addons = [] }: ClusterSpec,
  settings: Settings,
  api?: PresetTarget['api'],
): WantedAddon[] {
  const target = { clusterName, distribution, podCidr, api };
  const names = addons.flatMap(({ name }) => withDependencies(name, settings));
  return [...new Set(names)].map(name => ({
    ...addonFor(name, configOf(name, settings, 'addons'), target),
    ownValues: addons.find(entry => entry.name === name)?.values ?? {},
  }));
}
