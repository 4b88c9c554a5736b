import { clusterId, createdAtOf, EdgeCluster } from '../model/EdgeCluster';
import { hasDeparted, isArriving, needsBackup } from '../model/operations';
import type { Host } from './Host';

export type Hosts = ReadonlyMap<string, Host>;

export interface Placed {
  host: Host;
  object: EdgeCluster;
}

/** Every object in this replica's caches, both ends of a move included. */
export function allObjects(hosts: Hosts): Placed[] {
  return [...hosts.values()].flatMap(host =>
    host.clusters.list().map(object => ({ host, object })),
  );
}

export function objectsWithId(hosts: Hosts, id: string): Placed[] {
  return allObjects(hosts).filter(({ object }) => clusterId(object) === id);
}

function isOlder(cluster: EdgeCluster, other: EdgeCluster): boolean {
  return Date.parse(createdAtOf(cluster)) < Date.parse(createdAtOf(other));
}

/** Of two objects with one id, whether the first is a recovery of the second, and has come up. */
function supersedes(copy: EdgeCluster, cluster: EdgeCluster): boolean {
  const { spec, status } = copy;
  return (
    Boolean(spec.fromBackup?.keepIdentity && status?.apiFirstUpAt) &&
    isOlder(cluster, copy)
  );
}

/** The recovered copy of a cluster that was given up for lost, if it has one. */
export function successorOf(
  cluster: EdgeCluster,
  hosts: Hosts,
): Placed | undefined {
  return objectsWithId(hosts, clusterId(cluster)).find(({ object }) =>
    supersedes(object, cluster),
  );
}

/** One object for each id, since a recovery keeps the id. The original stands for the cluster until it has a successor. */
export function onePerId<Each extends Placed>(all: Each[]): Each[] {
  const chosen = new Map<string, Each>();
  for (const each of all) {
    const { object } = each;
    const rival = chosen.get(clusterId(object))?.object;
    if (
      !rival ||
      supersedes(object, rival) ||
      (isOlder(object, rival) && !supersedes(rival, object))
    ) {
      chosen.set(clusterId(object), each);
    }
  }
  return [...chosen.values()];
}

/** Whether the API shows this object. Of a moving cluster's two objects, it shows one at a time. */
export function isListed(object: EdgeCluster, hosts: Hosts): boolean {
  if (!hasDeparted(object)) {
    return !isArriving(object);
  }
  const { metadata, status } = object;
  const successor = hosts
    .get(status?.operation?.host ?? '')
    ?.cached(metadata.name);
  return !metadata.deletionTimestamp && (!successor || isArriving(successor));
}

/** The name of a cluster that has yet to get its data from this backup. */
export function readerOf(hosts: Hosts, backupId: string): string | undefined {
  return allObjects(hosts).find(({ object }) => needsBackup(object, backupId))
    ?.object.metadata.name;
}
