import {
  distributionSchema,
  Options,
  optionsSchema,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { Settings } from '../../config/readSettings';
import { addonThatNeedsOwnNodes, catalogEntry } from '../../model/addonCatalog';
import { endOfSupport } from '../../model/versions';
import { valueAt } from '../../util/json';

type ValueTypes = Options['addons'][number]['valueTypes'];

/** Gives only the types, because a value in the catalog may be a secret. */
function valueTypesOf(values: unknown, paths: string[]): ValueTypes {
  const types: ValueTypes = {};
  for (const path of paths) {
    const type = typeof (valueAt(values, path) ?? undefined);
    if (type === 'string' || type === 'number' || type === 'boolean') {
      types[path] = type;
    } else if (type === 'object') {
      types[path] = 'json';
    }
  }
  return types;
}

/** What the platform team offers. Parsing drops every key that the schema does not name, so no credential from the config can slip in. */
export function describeOptions(settings: Settings): Options {
  const { hosts, profiles, addons, distributions, helm } = settings;
  return optionsSchema.parse({
    hosts: [...hosts.values()].map(host => ({
      ...host,
      default: host.name === settings.defaultHost,
    })),
    versions: distributionSchema.options.flatMap(distribution =>
      distributions[distribution].versions.map(({ version }, index) => ({
        distribution,
        version,
        endOfSupport: endOfSupport(version),
        default: index === 0,
      })),
    ),
    profiles: [...profiles].map(([name, profile]) => ({
      ...profile,
      name,
      default: name === settings.defaultProfile,
    })),
    addons: [...addons].map(([name, config]) => {
      const addon = catalogEntry(name, config);
      const valueTypes = valueTypesOf(addon.values, addon.openValues);
      return {
        ...addon,
        distributions: config.distributions,
        ...(addonThatNeedsOwnNodes(name, settings) && { needsOwnNodes: true }),
        valueTypes,
      };
    }),
    chartRepositories: Object.entries(helm.repositories).map(
      ([name, { url }]) => ({ name, url }),
    ),
    backups: Boolean(settings.backups),
    limits: settings.limits,
  } satisfies Options);
}
