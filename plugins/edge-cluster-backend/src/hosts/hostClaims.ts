import { SOURCE_ANNOTATIONS } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { V1PersistentVolumeClaim } from '@kubernetes/client-node';
import { Kinds, type Stored } from '../kube/objects';
import {
  clusterNamespace,
  type EdgeCluster,
  podNamespaceOf,
} from '../model/EdgeCluster';
import type { Host } from './Host';

/**
 * The claims of a cluster with shared nodes that have a volume on the host, as namespace/name in the cluster.
 * The host knows them while the cluster sleeps, and also knows those that a restore has taken out of the cluster.
 */
export async function boundHostClaims(
  host: Host,
  cluster: EdgeCluster,
): Promise<string[]> {
  const namespace = podNamespaceOf(clusterNamespace(cluster));
  const claims = await host.client.listAs(
    Kinds.PersistentVolumeClaim,
    { namespace },
    item => {
      const { metadata, spec } = item as Stored<V1PersistentVolumeClaim>;
      const { annotations = {} } = metadata;
      const name = [
        annotations[SOURCE_ANNOTATIONS.namespace] ?? namespace,
        annotations[SOURCE_ANNOTATIONS.name] ?? metadata.name,
      ].join('/');
      return spec?.volumeName && !metadata.deletionTimestamp ? [name] : [];
    },
  );
  return claims.sort();
}
