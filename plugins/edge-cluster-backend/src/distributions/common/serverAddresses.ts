import type { ClusterSpec } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { invalid } from '../../model/invalid';
import type { ApiAddresses, Distribution } from '../Distribution';

export function needsServerAddresses(
  distribution: Distribution,
  { servers }: ClusterSpec,
): boolean {
  return distribution.needsAddressPerServer && servers > 1;
}

/** Throws where each server needs an address of its own, and the exposure has none to give. */
export function assertServersReachable(
  distribution: Distribution,
  spec: ClusterSpec,
): void {
  if (
    needsServerAddresses(distribution, spec) &&
    spec.exposure.type === 'NodePort'
  ) {
    throw invalid(
      'servers',
      `must be 1 for ${spec.distribution} with NodePort exposure: its nodes must reach each server at an address of its own, all on one port. Use LoadBalancer or ClusterIP exposure`,
    );
  }
}

/** Adds each server's own addresses. Nodes are sent to the first address of each server. */
export function withServerAddresses(
  api: ApiAddresses,
  servers: string[][],
): ApiAddresses {
  return {
    ...api,
    perServer: servers.map(([host]) => ({ host, port: api.dial.port })),
    names: [
      ...new Set([...api.names, ...servers.flatMap(ips => ips.toSorted())]),
    ],
  };
}
