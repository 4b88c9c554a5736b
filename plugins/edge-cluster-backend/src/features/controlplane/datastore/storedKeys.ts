import {
  K3S_BOOTSTRAP_PREFIX,
  K3S_SERVING_SECRET,
  NODE_PASSWORD_SUFFIX,
} from '../../../distributions/k3s/k3sState';
import { OIDC_BINDING_PREFIX } from '../../../model/names';
import type { DatastoreMember } from './DatastoreMember';
import { anchorName, secretOf } from '../../access';

const REGISTRY = '/registry/';
const SYSTEM_SECRETS = `${REGISTRY}secrets/kube-system/`;
// These have leases, and so go by themselves.
const FLEETING = ['events/', 'masterleases/', 'peerserverleases/'];

/** k3s would take its keys from there in place of ours. It saves them anew. */
const SERVER_FILES = [K3S_BOOTSTRAP_PREFIX];

/** A token or a role that has been revoked since the backup would work again. */
const CREDENTIALS = [
  `${REGISTRY}secrets/${secretOf('').namespace}/${secretOf('').name}`,
  `${REGISTRY}clusterrolebindings/${anchorName('')}`,
  `${SYSTEM_SECRETS}bootstrap-token-`,
  `${REGISTRY}clusterrolebindings/${OIDC_BINDING_PREFIX}`,
];

/** The new client CA would sign a request that was approved, or that is approved later. */
const CERTIFICATE_REQUESTS = `${REGISTRY}certificatesigningrequests/`;

const NODES = `${REGISTRY}minions/`;
const SOURCE_NODES = [
  NODES,
  ...['csinodes/', 'leases/', 'masterleases/'].map(kind => REGISTRY + kind),
];

/** New CAs would be added to the former ones, and k3s would serve with a key that a former admin could read. */
const FORMER_TRUST = [
  `${REGISTRY}configmaps/kube-system/extension-apiserver-authentication`,
  SYSTEM_SECRETS + K3S_SERVING_SECRET,
];

/** How much of the data's first cluster stays. With `nodes`, the cluster has other client keys than those that wrote the data. */
export type Kept = 'everything' | 'identity' | 'nodes' | 'workloads';

/** The number of objects, leaving out those that expire. With writes stopped, it does not change. */
export async function lastingKeys(etcd: DatastoreMember): Promise<number> {
  let count = await etcd.count(REGISTRY);
  for (const kind of FLEETING) {
    count -= await etcd.count(REGISTRY + kind);
  }
  return count;
}

/** Removes what must not come back, before any server has seen the data. */
export async function scrub(etcd: DatastoreMember, kept: Kept): Promise<void> {
  const prefixes = {
    everything: SERVER_FILES,
    identity: [...SERVER_FILES, ...CREDENTIALS],
    nodes: [...SERVER_FILES, ...CREDENTIALS, CERTIFICATE_REQUESTS],
    workloads: [
      ...SERVER_FILES,
      ...CREDENTIALS,
      CERTIFICATE_REQUESTS,
      ...SOURCE_NODES,
    ],
  }[kept];
  for (const prefix of prefixes) {
    await etcd.deleteUnder(prefix);
  }
  if (kept !== 'everything') {
    for await (const namespace of etcd.folders(`${REGISTRY}rolebindings/`)) {
      await etcd.deleteUnder(namespace + OIDC_BINDING_PREFIX);
    }
  }
  if (kept === 'nodes' || kept === 'workloads') {
    const passwords = (await etcd.keys(SYSTEM_SECRETS)).filter(key =>
      key.endsWith(NODE_PASSWORD_SUFFIX),
    );
    for (const key of [...FORMER_TRUST, ...passwords]) {
      await etcd.deleteKey(key);
    }
  }
}

export async function nodeNames(etcd: DatastoreMember): Promise<string[]> {
  return (await etcd.keys(NODES)).map(key => key.slice(NODES.length));
}

/** Removes Nodes while no server runs. The cluster's own controllers then remove their pods and Leases. */
export function removeNodesExcept(
  etcd: DatastoreMember,
  names: string[],
): Promise<void> {
  return etcd.deleteUnder(
    NODES,
    names.map(name => NODES + name),
  );
}
