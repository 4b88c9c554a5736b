import {
  ClusterSpec,
  ClusterSpecInput,
  clusterSpecInputSchema,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { type EdgeCluster, hasSharedNodes } from '../../../model/EdgeCluster';
import { withDefaults, workersOf } from '../../../model/specRules';
import type { Announcers } from '../../../engine/announce';
import { lastValidSpec } from '../../controlplane';
import type { HostObjects } from '../../../engine/HostObjects';

/** A spec that was applied with kubectl may be one that no recovery could use. */
async function validSpec(
  cluster: EdgeCluster,
  objects: HostObjects,
): Promise<ClusterSpecInput> {
  const { spec } = cluster;
  if (clusterSpecInputSchema.safeParse(spec).success) {
    return spec;
  }
  const { owner, labels } = spec;
  // Rights over the backup must follow the present owner, as far as that can be read.
  const { shape } = clusterSpecInputSchema;
  return {
    owner,
    ...(await lastValidSpec(cluster, objects)),
    ...(shape.owner.safeParse(owner).success && { owner }),
    ...(shape.labels.safeParse(labels).success && { labels }),
  };
}

/** The spec that goes with the cluster's data, with the version that has written it. */
export async function backedUpSpec(
  { settings, host }: Pick<Announcers, 'settings' | 'host'>,
  cluster: EdgeCluster,
  objects: HostObjects,
): Promise<ClusterSpec> {
  const { acceptedSpec, startedVersion } = cluster.status ?? {};
  const input = await validSpec(cluster, objects);
  // A spec that the controller has refused says nothing about the data.
  const spec = withDefaults(input, settings, host.config, acceptedSpec);
  return {
    ...spec,
    ...acceptedSpec,
    workers: workersOf({ ...spec.workers, shared: hasSharedNodes(cluster) }),
    version: startedVersion ?? (acceptedSpec ?? spec).version,
  };
}
