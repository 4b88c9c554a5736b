import type { Host } from '../../../hosts/Host';
import { Kinds } from '../../../kube/objects';
import {
  clusterNamespace,
  EdgeCluster,
  memberOf,
  StoredStatus,
} from '../../../model/EdgeCluster';
import { claimOn } from '../../../model/members';
import type { ClusterWriter } from '../../../engine/ClusterWriter';
import type { HostObjects } from '../../../engine/HostObjects';
import { LONG_STALL_MS, RECORDED, waiting } from '../../../engine/Step';
import { belongsTo } from '../../controlplane/namespace/namespaceStep';

function inheritedFrom({ status }: EdgeCluster): Partial<StoredStatus> {
  return {
    ...Object.fromEntries(RECORDED.map(field => [field, status?.[field]])),
    acceptedSpec: status?.acceptedSpec,
    appliedVersion: status?.appliedVersion,
    startedVersion: status?.startedVersion,
    apiFirstUpAt: new Date().toISOString(),
  };
}

/**
 * The cluster's half of a claim: once it has the namespace, it takes on what the member knew of it.
 * Undefined until then. If the member goes first, the cluster is built anew.
 */
export async function takeOver(
  cluster: EdgeCluster,
  host: Host,
  objects: HostObjects,
  writer: ClusterWriter,
): Promise<EdgeCluster | undefined> {
  const source = memberOf(cluster);
  if (!source || cluster.status?.acceptedSpec) {
    return cluster;
  }
  const member = host.member(source.name);
  if (!member || claimOn(member)?.for !== cluster.metadata.name) {
    return cluster;
  }
  const namespace = await objects.find(Kinds.Namespace, {
    name: clusterNamespace(cluster),
  });
  if (namespace && belongsTo(namespace, cluster)) {
    return writer.remember(cluster, inheritedFrom(member));
  }
  const { deletionTimestamp } = member.metadata;
  if (deletionTimestamp) {
    const hasLasted =
      Date.now() - Date.parse(deletionTimestamp) > LONG_STALL_MS;
    await writer.report(
      cluster,
      waiting(
        'MemberLost',
        'The ready control plane that it was to get is being removed. A new one follows.',
        hasLasted ? 0 : LONG_STALL_MS,
      ),
    );
  } else if (namespace && !belongsTo(namespace, member)) {
    // The steps refuse it.
    return cluster;
  }
  return undefined;
}
