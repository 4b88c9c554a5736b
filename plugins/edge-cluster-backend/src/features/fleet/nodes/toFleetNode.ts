import type {
  Cluster,
  FleetNode,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { lagOf } from '../../../model/versions';
import type { KnownNode } from './nodeRecord';

export function toFleetNode(node: KnownNode, cluster: Cluster): FleetNode {
  const { name, createdAt, type, ready, version } = node;
  const offline = node.offlineAt !== undefined;
  // The record keeps the time for a while after a return, in case the node fails again.
  const downSince = ready && !offline ? undefined : node.downSince;
  const servers = cluster.status.version ?? cluster.version;
  return {
    cluster: cluster.name,
    entityRef: cluster.entityRef,
    name,
    createdAt,
    type,
    ready,
    offline,
    missing: node.missing,
    downSince: downSince ? new Date(downSince).toISOString() : undefined,
    version,
    lag: type === 'shared' ? undefined : lagOf(version, servers),
    internalIp: node.internalIp,
    labels: node.labels,
    labelsTruncated: node.labelsTruncated,
  };
}
