import type { CLUSTER_ROUTES } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { Handlers } from '../../api/routing/Handlers';
import type { Settings } from '../../config/readSettings';
import type { ClusterReader } from './ClusterReader';
import type { ClusterService } from './ClusterService';
import { describeOptions } from './describeOptions';

interface Services {
  settings: Settings;
  reader: ClusterReader;
  clusters: ClusterService;
}

export function clusterHandlers({
  settings,
  reader,
  clusters,
}: Services): Handlers<typeof CLUSTER_ROUTES> {
  return {
    getOptions: async () => describeOptions(settings),
    listClusters: ({ caller, query }) => reader.list(caller, query),
    createCluster: ({ caller, body, options }) =>
      clusters.create(caller, body, options),
    getCluster: ({ caller, name }) => reader.get(caller, name),
    getPermissions: ({ caller, name }) => reader.permissions(caller, name),
    updateCluster: ({ caller, name, body, options }) =>
      clusters.update(caller, name, body, options),
    deleteCluster: ({ caller, name, options }) =>
      clusters.delete(caller, name, options),
  };
}
