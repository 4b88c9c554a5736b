import {
  createApiFactory,
  createApiRef,
  discoveryApiRef,
  fetchApiRef,
} from '@backstage/core-plugin-api';
import {
  EdgeClusterClient,
  type EdgeClusterApi,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';

/** The REST API of Edge Cluster, as the signed-in user. */
export const edgeClusterApiRef = createApiRef<EdgeClusterApi>({
  id: 'plugin.edge-cluster.service',
});

export const edgeClusterApiFactory = createApiFactory({
  api: edgeClusterApiRef,
  deps: { discoveryApi: discoveryApiRef, fetchApi: fetchApiRef },
  factory: apis => new EdgeClusterClient(apis),
});
