import {
  distributionSchema,
  Options,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { Settings } from '../../config/readSettings';
import { addonFor } from '../../model/addonCatalog';
import { endOfSupport } from '../../model/versions';
import { valueAt } from '../../util/valueAt';

type ValueTypes = Options['addons'][number]['valueTypes'];

/** Only the types: a value in the catalog may be a secret. */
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

/** What the platform team offers. It names each field, so that no credential can slip in. */
export function describeOptions(settings: Settings): Options {
  return {
    hosts: [...settings.hosts.values()].map(
      ({ name, exposure, workerPods }) => ({
        name,
        default: name === settings.defaultHost,
        exposure: { type: exposure.type },
        workerPods: { allowedOwners: workerPods.allowedOwners },
      }),
    ),
    versions: distributionSchema.options.flatMap(distribution =>
      settings.distributions[distribution].versions.map(
        ({ version }, index) => ({
          distribution,
          version,
          endOfSupport: endOfSupport(version),
          default: index === 0,
        }),
      ),
    ),
    profiles: [...settings.profiles].map(
      ([name, { description, maxLife }]) => ({
        name,
        description,
        maxLife,
        default: name === settings.defaultProfile,
      }),
    ),
    addons: [...settings.addons].map(([name, config]) => {
      // What is shown here is the same for every cluster.
      const { description, dependsOn, openValues, values } = addonFor(
        name,
        config,
        {
          clusterName: name,
          distribution: 'k3s',
          podCidr: '',
        },
      );
      return {
        name,
        description,
        distributions: config.distributions,
        dependsOn,
        openValues,
        valueTypes: valueTypesOf(values, openValues),
      };
    }),
    chartRepositories: Object.entries(settings.helm.repositories).map(
      ([name, { url }]) => ({ name, url }),
    ),
    backups: Boolean(settings.backups),
    limits: settings.limits,
  };
}
