import { ConflictError } from '@backstage/errors';
import type {
  JoinTokenRequest,
  NodeRow,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { ENROLMENT } from '../../../distributions/enrolment';
import { revocationsOf } from '../../../model/revocations';
import type { FoundCluster } from '../../../api/ClusterDirectory';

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

/** Throws for an address that another node has. */
export function joinWarnings(
  { cluster, object }: Pick<FoundCluster, 'cluster' | 'object'>,
  nodes: NodeRow[],
  { nodeName, nodeIp }: JoinTokenRequest,
): string[] {
  const rival = nodes.find(
    ({ name, internalIp }) =>
      nodeIp && internalIp === nodeIp && name !== nodeName,
  );
  if (rival) {
    throw new ConflictError(
      `The node ${rival.name} has the address ${nodeIp}, so logs, exec and pod traffic could reach the wrong one. Give another nodeIp, or retire that node first.`,
    );
  }
  const warnings: string[] = [];
  if (nodes.some(node => node.name === nodeName)) {
    warnings.push(
      `The cluster already has a node named ${nodeName}. Retire it first, or the device will be refused.`,
    );
  }
  const retired = revocationsOf(object).nodes.filter(
    ({ name, readmittedAt }) => !readmittedAt && (nodeName ?? name) === name,
  );
  if (
    retired.length > 0 &&
    ENROLMENT[cluster.distribution] === 'nodePassword'
  ) {
    warnings.push(
      `Once a device joins under a retired name, such as ${
        retired.at(-1)?.name
      }, the retired key works again. Give a stolen device's successor a new name.`,
    );
  }
  const namesByAddress = new Map<string, string[]>();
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
