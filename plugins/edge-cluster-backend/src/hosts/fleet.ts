import { clusterId, EdgeCluster } from '../model/EdgeCluster';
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
