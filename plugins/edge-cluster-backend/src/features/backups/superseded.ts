import { type Hosts, objectsWithId, type Placed } from '../../hosts/fleet';
import { Kinds } from '../../kube/objects';
import {
  clusterId,
  clusterNamespace,
  createdAtOf,
  type EdgeCluster,
} from '../../model/EdgeCluster';
import type { V1StatefulSet } from '@kubernetes/client-node';
import type { HostObjects } from '../../engine/HostObjects';
import { stalled, type NotReady } from '../../engine/Step';

/** The recovered copy of a cluster that was given up for lost, if it has one. */
export function successorOf(
  cluster: EdgeCluster,
  hosts: Hosts,
): Placed | undefined {
  return objectsWithId(hosts, clusterId(cluster)).find(
    ({ object }) =>
      object.spec.fromBackup?.keepIdentity &&
      object.status?.apiFirstUpAt &&
      Date.parse(createdAtOf(object)) > Date.parse(createdAtOf(cluster)),
  );
}

/** Stops a cluster that has a successor, or the two would accept the same devices. Undefined for any other. */
export async function stopIfSuperseded(
  cluster: EdgeCluster,
  hosts: Hosts,
  objects: HostObjects,
): Promise<NotReady | undefined> {
  const successor = successorOf(cluster, hosts);
  if (!successor) {
    return undefined;
  }
  for (const name of ['server', 'worker']) {
    const set = await objects.get<V1StatefulSet>(Kinds.StatefulSet, {
      name,
      namespace: clusterNamespace(cluster),
    });
    if (set?.spec?.replicas) {
      await objects.patch(Kinds.StatefulSet, set.metadata, {
        spec: { replicas: 0 },
      });
    }
  }
  return stalled(
    'Superseded',
    `The cluster has been recovered as "${successor.object.metadata.name}" on the host "${successor.host.name}", so this copy is stopped, with its data. Delete one of the two with kubectl.`,
  );
}
