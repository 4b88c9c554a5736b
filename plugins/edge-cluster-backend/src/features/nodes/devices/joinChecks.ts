import { ConflictError } from '@backstage/errors';
import type {
  JoinTokenRequest,
  NodeRow,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { FoundCluster } from '../../../api/ClusterDirectory';
import { ENROLMENT } from '../../../distributions/enrolment';
import { hasSharedNodes } from '../../../model/EdgeCluster';
import { revocationsOf } from '../../../model/revocations';

/** Throws for a cluster with shared nodes, which has no node to add, drain or remove. */
export function assertHasOwnNodes({ cluster, object }: FoundCluster): void {
  if (hasSharedNodes(object)) {
    throw new ConflictError(
      `The cluster "${cluster.name}" has shared nodes. Its one node stands for the host's nodes, so no device can join it, and no node can be retired or uncordoned.`,
    );
  }
}

/** Throws unless the cluster advertises an address that devices can reach. Their pods and tunnels use that address, wherever they join. */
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

/** What may not work as expected for the device that is to join. */
export function joinWarnings(
  { cluster, object }: Pick<FoundCluster, 'cluster' | 'object'>,
  nodes: NodeRow[],
  { nodeName, nodeIp }: JoinTokenRequest,
): string[] {
  const warnings: string[] = [];
  if (nodes.some(node => node.name === nodeName)) {
    warnings.push(
      `The cluster already has a node named ${nodeName}. Retire it first, or the device will be refused.`,
    );
  }
  const retired = revocationsOf(object).nodes.findLast(
    ({ name, readmittedAt }) => !readmittedAt && (nodeName ?? name) === name,
  );
  if (retired && ENROLMENT[cluster.distribution] === 'nodePassword') {
    warnings.push(
      `Once a device joins under a retired name, such as ${retired.name}, the retired key works again. Give a stolen device's successor a new name.`,
    );
  }
  const others = nodes.filter(
    node => node.internalIp && node.name !== nodeName,
  );
  const device = { name: nodeName ?? 'this device', internalIp: nodeIp };
  const shared = [
    ...Map.groupBy(
      nodeIp ? [device, ...others] : others,
      node => node.internalIp,
    ),
  ].filter(([, group]) => group.length > 1);
  for (const [address, group] of shared.slice(0, 5)) {
    const names = group.slice(0, 5).map(({ name }) => name);
    const sharers = names.join(' and ');
    warnings.push(
      `The address ${address} is shared by ${sharers}, so their pods cannot reach each other.`,
    );
  }
  return warnings;
}
