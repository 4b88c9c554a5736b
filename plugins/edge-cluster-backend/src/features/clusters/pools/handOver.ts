import type { Host } from '../../../hosts/Host';
import { Kinds } from '../../../kube/objects';
import {
  clusterId,
  clusterNamespace,
  EDGE_CLUSTER,
  EdgeCluster,
  memberOf,
} from '../../../model/EdgeCluster';
import type { MemberClaim } from '../../../model/members';
import {
  OWNER_NAME_ANNOTATION,
  OWNER_UID_ANNOTATION,
} from '../../../model/names';
import { errorMessage } from '../../../util/errorMessage';
import type { HostObjects } from '../../../engine/HostObjects';
import { belongsTo } from '../../controlplane/namespace/namespaceStep';
import type { WorkResult } from '../../../engine/WorkQueue';

// Longer than a create can take, so that a claim without a cluster is known to be abandoned.
const PENDING_MS = 60_000;

/** False if the namespace is gone, or going. */
async function giveNamespace(
  member: EdgeCluster,
  { metadata }: EdgeCluster,
  objects: HostObjects,
): Promise<boolean> {
  const namespace = await objects.find(Kinds.Namespace, {
    name: clusterNamespace(member),
  });
  if (!namespace || namespace.metadata.deletionTimestamp) {
    return false;
  }
  if (belongsTo(namespace, member)) {
    await objects.patch(Kinds.Namespace, namespace.metadata, {
      metadata: {
        resourceVersion: namespace.metadata.resourceVersion,
        annotations: {
          [OWNER_UID_ANNOTATION]: metadata.uid,
          [OWNER_NAME_ANNOTATION]: metadata.name,
        },
      },
    });
  }
  return true;
}

/**
 * The member's half of a claim: it gives its namespace to the cluster, and then goes.
 * It runs in place of the member's reconcile, so that the two never work on that namespace at once.
 */
export async function handOver(
  member: EdgeCluster,
  claim: MemberClaim,
  host: Host,
  objects: HostObjects,
): Promise<WorkResult> {
  const patienceMs = Date.parse(claim.at) + PENDING_MS - Date.now();
  const named =
    host.cached(claim.for) ??
    (patienceMs > 0 ? undefined : await host.fetch(claim.for));
  if (!named && patienceMs > 0) {
    return { againInMs: patienceMs };
  }
  if (named && clusterId(named) === clusterId(member) && memberOf(named)) {
    const isGiven = await giveNamespace(member, named, objects).catch(error => {
      if (patienceMs > 0) {
        throw error;
      }
      host.logger.warn(
        `Cannot give ${
          named.metadata.name
        } its pool member, so it is built anew: ${errorMessage(error)}`,
      );
      return false;
    });
    // The cluster has yet to copy its status.
    if (isGiven) {
      return {};
    }
  }
  // Never back into the pool: the request may yet go through.
  await objects.client.delete(EDGE_CLUSTER, member.metadata);
  return {};
}
