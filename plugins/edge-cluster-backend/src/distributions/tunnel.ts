import type { ClusterSpec } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { DEFAULT_TUNNEL_PORT, type Profile } from '../config/profileSchema';

/** Whether the servers reach nodes through Konnectivity. k3s has a tunnel of its own, on the API's port. */
export function hasTunnel({ distribution, workers }: ClusterSpec): boolean {
  return distribution === 'kubernetes' && !workers.shared;
}

/** The port of the API's Service that nodes open their tunnels to. Undefined for a cluster without a tunnel. */
export function tunnelPortOf(
  spec: ClusterSpec,
  { tunnelPort = DEFAULT_TUNNEL_PORT }: Pick<Profile, 'tunnelPort'>,
): number | undefined {
  return hasTunnel(spec) ? tunnelPort : undefined;
}
