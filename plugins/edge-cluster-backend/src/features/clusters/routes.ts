import type { CLUSTER_ROUTES } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { Handlers } from '../../api/routing/Handlers';
import type { Settings } from '../../config/readSettings';
import type { ClusterCreator } from './ClusterCreator';
import type { ClusterDeleter } from './ClusterDeleter';
import type { ClusterReader } from './ClusterReader';
import type { ClusterUpdater } from './ClusterUpdater';
import { describeOptions } from './describeOptions';

interface Services {
  settings: Settings;
  reader: ClusterReader;
  creator: ClusterCreator;
  updater: ClusterUpdater;
  deleter: ClusterDeleter;
}

export function clusterHandlers({
  settings,
  reader,
  creator,
  updater,
  deleter,
}: Services): Handlers<typeof CLUSTER_ROUTES> {
  return {
    getOptions: async () => describeOptions(settings),
    listClusters: ({ caller, query }) => reader.list(caller, query),
    createCluster: ({ caller, body, options }) =>
      creator.create(caller, body, options),
    getCluster: ({ caller, name }) => reader.get(caller, name),
    getPermissions: ({ caller, name }) => reader.permissions(caller, name),
    updateCluster: ({ caller, name, body, options }) =>
      updater.update(caller, name, body, options),
    deleteCluster: ({ caller, name, options }) =>
      deleter.delete(caller, name, options),
  };
}
