import { ConflictError } from '@backstage/errors';
import type {
  Cluster,
  JoinTokenRequest,
  NodeRow,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { mostWorkers } from '../model/specRules';
import type { FoundCluster } from './ClusterDirectory';

/** A device could join at any address, but its pods and its tunnel go to the advertised one. */
export function assertCarriesDevices({ cluster, object }: FoundCluster): void {
  if (!object.status?.deviceAddress) {
    const cause =
      cluster.exposure.type === 'ClusterIP'
        ? 'its exposure is ClusterIP, which only pods on the host can reach. Change it to LoadBalancer or NodePort.'
        : `its address, ${object.status?.address?.host}, is not and does not resolve to an IPv4 address that other machines can reach.`;
    throw new ConflictError(
      `Devices cannot join the cluster "${cluster.name}": ${cause}`,
    );
  }
}

export function joinWarnings(
  cluster: Cluster,
  nodes: NodeRow[],
  { nodeName, nodeIp }: JoinTokenRequest,
): string[] {
  const warnings: string[] = [];
  if (mostWorkers(cluster) > 0) {
    warnings.push(
      'This cluster has worker pods, which devices usually cannot route to. Services, DNS included, then fail between the two. Use one kind of node.',
    );
  }
  if (nodes.some(node => node.name === nodeName)) {
    warnings.push(
      `The cluster already has a node named ${nodeName}. Retire it first, or the device will be refused.`,
    );
  }
  const namesByAddress = new Map<string, string[]>(
    nodeIp ? [[nodeIp, ['the new device']]] : [],
  );
  for (const { name, internalIp } of nodes) {
    if (internalIp && name !== nodeName) {
      namesByAddress.set(internalIp, [
        ...(namesByAddress.get(internalIp) ?? []),
        name,
      ]);
    }
  }
  for (const [address, names] of [...namesByAddress]
    .filter(([, sharing]) => sharing.length > 1)
    .slice(0, 5)) {
    warnings.push(
      `${names
        .slice(0, 5)
        .join(
          ' and ',
        )} share the address ${address}. Logs, exec and pod traffic may then reach the wrong one.`,
    );
  }
  return warnings;
}
