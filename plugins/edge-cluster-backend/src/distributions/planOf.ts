import type { ClusterSpec } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { HostConfig } from '../config/hostSchema';
import type { Profile } from '../config/profileSchema';
import type { Settings } from '../config/readSettings';
import { wantedAddons } from '../model/addonCatalog';
import { clusterId, clusterNamespace, EdgeCluster } from '../model/EdgeCluster';
import { isWarm } from '../model/warmClusters';
import { UNRECORDED_API_PORT } from '../model/names';
import { isArriving } from '../model/operations';
import { profileOf } from '../model/specRules';
import { DATA_VOLUME } from './common/containers';
import type { ClusterPlan } from './Distribution';
import { refusedDevices } from './enrolment';

export function apiPortOf(
  profile: Pick<Profile, 'apiPort'>,
  defaultApiPort: number = UNRECORDED_API_PORT,
): number {
  return profile.apiPort ?? defaultApiPort;
}

export function planOf(
  cluster: EdgeCluster,
  spec: ClusterSpec,
  settings: Settings,
  host: HostConfig,
): ClusterPlan {
  const { name } = cluster.metadata;
  const profile = profileOf(spec, settings);
  const { 'authorization-mode': _, ...apiServer } =
    profile.serverArgs.apiServer;
  return {
    name,
    id: clusterId(cluster),
    namespace: clusterNamespace(cluster),
    spec,
    // Nodes cannot change their pod network, so the recorded one overrides the profile's.
    profile: {
      ...profile,
      // A cluster's stored profile may still have this flag, which an API server refuses beside our authorizers.
      serverArgs: { ...profile.serverArgs, apiServer },
      podNetwork: cluster.status?.podNetwork ?? profile.podNetwork,
    },
    host,
    addons: wantedAddons(name, spec, settings),
    syncer: settings.syncer,
    apiPort: apiPortOf(profile, cluster.status?.defaultApiPort),
    dataVolume: cluster.status?.dataVolume ?? DATA_VOLUME,
    isClosed: isArriving(cluster),
    isGated: cluster.status?.isGated,
    refusedDevices: refusedDevices(cluster, spec.distribution),
    datastoreQuota: cluster.status?.datastore?.quotaBytes,
    workerMemory: cluster.status?.workerMemory,
    isUnclaimed: isWarm(cluster),
  };
}
