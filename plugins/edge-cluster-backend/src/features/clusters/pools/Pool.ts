import { InputError } from '@backstage/errors';
import type { ClusterSpec } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { HostConfig } from '../../../config/hostSchema';
import type { PoolConfig } from '../../../config/poolSchema';
import type { Settings } from '../../../config/readSettings';
import { wantedAddons } from '../../../model/addonCatalog';
import { currentConfig } from '../../../model/AppliedConfig';
import { fieldsWhere, pickFields } from '../../../model/fieldPolicies';
import { notOnOffer } from '../../../model/invalid';
import { withDefaults } from '../../../model/specRules';
import { WARM_OWNER } from '../../../model/warmClusters';
import { errorMessage } from '../../../util/errorMessage';
import { hashOf } from '../../../util/json';
import { validateSpec } from '../validateSpec';

/** Control planes of one shape that are kept ready on one host. */
export interface Pool {
  shape: string;
  size: number;
  spec: ClusterSpec;
}

/** A hash of everything in the spec and the config that a running control plane could not change without a restart. */
export function controlPlaneShape(
  spec: ClusterSpec,
  settings: Settings,
  host: HostConfig,
): string {
  return hashOf([
    pickFields(spec, fieldsWhere({ warm: true })),
    // A load balancer keeps the class and annotations that it was made with.
    [host.exposure.loadBalancerClass, host.exposure.annotations],
    wantedAddons('', spec, settings).some(addon => addon.externalCloudProvider),
    // This differs with shared nodes, so it also tells the two kinds of nodes apart.
    currentConfig(spec, settings, host),
  ]);
}

function toPool({ size, ...input }: PoolConfig, settings: Settings): Pool {
  const host = settings.hosts.get(input.host ?? settings.defaultHost);
  if (!host) {
    throw notOnOffer('host', String(input.host), settings.hosts.keys());
  }
  const spec = withDefaults({ ...input, owner: WARM_OWNER }, settings, host);
  validateSpec(spec, settings, host);
  return { shape: controlPlaneShape(spec, settings, host), size, spec };
}

/** A host's pools by shape. Throws if any pool in the config asks for what is not on offer. */
export function poolsOn(host: string, settings: Settings): Map<string, Pool> {
  const pools = new Map<string, Pool>();
  settings.pools.forEach((config, index) => {
    let pool: Pool;
    try {
      pool = toPool(config, settings);
    } catch (error) {
      throw new InputError(
        `Invalid edgeCluster config. pools.${index}: ${errorMessage(error)}`,
      );
    }
    if (pool.spec.host === host) {
      const size = pool.size + (pools.get(pool.shape)?.size ?? 0);
      pools.set(pool.shape, { ...pool, size });
    }
  });
  return pools;
}
