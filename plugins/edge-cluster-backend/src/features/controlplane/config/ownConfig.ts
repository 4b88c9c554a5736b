import type { V1Secret } from '@kubernetes/client-node';
import type { Settings } from '../../../config/readSettings';
import { Kinds } from '../../../kube/objects';
import { secretFiles } from '../../../kube/secrets';
import {
  clusterNamespace,
  originOf,
  type EdgeCluster,
} from '../../../model/EdgeCluster';
import { APPLIED_CONFIG_SECRET } from '../../../model/names';
import { alsoOffering } from '../../../model/ownVersions';
import { withTunnelImages } from '../../../model/tunnelImages';
import type { HostObjects } from '../../../engine/HostObjects';
import {
  readConfigFiles,
  type StoredConfigs,
} from '../../../model/AppliedConfig';

const RELEASE_WITHOUT_TUNNEL = '0.1.0';

export interface OwnConfig extends StoredConfigs {
  /** The settings, with the cluster's own versions and their stored images added to the offer. */
  settings: Settings;
}

export async function readOwnConfig(
  cluster: EdgeCluster,
  settings: Settings,
  objects: HostObjects,
): Promise<OwnConfig> {
  const secret = await objects.get<V1Secret>(Kinds.Secret, {
    name: APPLIED_CONFIG_SECRET,
    namespace: clusterNamespace(cluster),
  });
  const stored = readConfigFiles(secretFiles(secret));
  const offer = settings.distributions;
  const [applied, previous] = [stored.applied, stored.previous].map(config =>
    config?.release === RELEASE_WITHOUT_TUNNEL
      ? withTunnelImages(config, offer)
      : config,
  );
  const origin = originOf(cluster);
  const own = [
    applied,
    previous,
    origin && withTunnelImages(origin, offer),
  ].flatMap(source => source?.distributions ?? []);
  return { applied, previous, settings: alsoOffering(settings, own) };
}
