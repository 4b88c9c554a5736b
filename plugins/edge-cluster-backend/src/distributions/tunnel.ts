import type { ClusterSpec } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { Profile } from '../config/profileSchema';
import { TUNNEL_PORT } from '../model/names';

/** Whether the servers reach nodes through Konnectivity. k3s has a tunnel of its own, on the API's port. */
export function hasTunnel({ distribution, workers }: ClusterSpec): boolean {
  return distribution === 'kubernetes' && !workers.shared;
}

/** The port of the API's Service that nodes open their tunnels to. Undefined for a cluster without a tunnel. */
export function tunnelPortOf(
  spec: ClusterSpec,
  { tunnelPort = TUNNEL_PORT }: Pick<Profile, 'tunnelPort'>,
): number | undefined {
  return hasTunnel(spec) ? tunnelPort : undefined;
}
