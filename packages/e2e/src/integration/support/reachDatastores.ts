/* eslint-disable @backstage/no-relative-monorepo-imports -- A library may not depend on a plugin. */
import {
  Datastore,
  type Inspection,
} from '../../../../../plugins/edge-cluster-backend/src/features/controlplane/datastore/Datastore';
import { bareHost } from './describeStack';

type Call = (path: string, body: Record<string, string>) => Promise<unknown>;

/** Passes a member's reads and deletions of keys on to the host's etcd, where a cluster's keys begin with its namespace. */
function callFor(namespace: string): Call {
  const moved = (key: string, from: string, to: string): string =>
    btoa(
      atob(key)
        .replace(/^\/bootstrap/, `${from}-bootstrap`)
        .replace(from, to),
    );
  return async (path, { key, range_end: end, ...rest }) => {
    const [own, host] = ['/registry', `/${namespace}`];
    const response = await fetch(`${bareHost.etcdUrl}/v3/${path}`, {
      method: 'POST',
      body: JSON.stringify({
        ...rest,
        key: moved(key, own, host),
        range_end: end && moved(end, own, host),
      }),
      signal: AbortSignal.timeout(15_000),
    });
    const answer: { kvs?: Array<{ key: string }> } = await response.json();
    const kvs = answer.kvs?.map(each => ({ key: moved(each.key, host, own) }));
    return { ...answer, kvs };
  };
}

/** This tier runs no datastore pod. From now on, work on a datastore's keys reaches those that the cluster's API server has written. */
export function reachDatastores(): void {
  const { inspect, member } = Datastore.prototype;
  // Only datastoreStep knows of volumes, and it must not manage the members of the host's etcd.
  const worksOnKeys = ({ claims }: Datastore): boolean => claims.size === 0;
  Datastore.prototype.inspect = async function inspectLeader() {
    return worksOnKeys(this)
      ? ({ leader: 0 } as Inspection)
      : inspect.call(this);
  };
  Datastore.prototype.member = async function hostMember(ordinal) {
    const connection = await member.call(this, ordinal);
    const namespace = String(this.pods.get(0)?.metadata.namespace);
    return worksOnKeys(this)
      ? Object.assign(connection, { call: callFor(namespace) })
      : connection;
  };
}
