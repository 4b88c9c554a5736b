import type {
  ClusterSpec,
  DistributionName,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { DistributionsConfig } from '../config/distributionsSchema';
import type { Profile } from '../config/profileSchema';
import { withSharedNodes } from './common/sharedNodes';
import type { Distribution } from './Distribution';
import { k3s } from './k3s/k3s';
import { kubernetes } from './kubernetes/kubernetes';

/** The entries of a profile's resources that a server's pod asks for. */
export const SERVER_PARTS: Record<
  DistributionName,
  Array<keyof Profile['resources']>
> = {
  k3s: ['server'],
  kubernetes: ['server', 'controllerManager', 'scheduler', 'tunnel'],
};

function offered<Entry extends { version: string }>(
  entries: Entry[],
  version: string,
): Entry {
  const entry = entries.find(candidate => candidate.version === version);
  if (!entry) {
    throw new Error(`version ${version} is not on offer`);
  }
  return entry;
}

export function distributionOf(
  { distribution, version, workers }: ClusterSpec,
  config: DistributionsConfig,
): Distribution {
  const chosen = {
    k3s: () => k3s(offered(config.k3s.versions, version)),
    kubernetes: () => kubernetes(offered(config.kubernetes.versions, version)),
  }[distribution]();
  return workers.shared ? withSharedNodes(chosen) : chosen;
}
