// What k3s keeps in a cluster, for code that removes it whatever the distribution.

import type { ObjectName } from '../../kube/objects';

/** The datastore keys under which a server saves its CAs and keys. They would override ours. */
export const K3S_BOOTSTRAP_PREFIX = '/bootstrap/';
/** The Secret in kube-system with a server's serving certificate and its key. */
export const K3S_SERVING_SECRET = 'k3s-serving';
export const NODE_PASSWORD_SUFFIX = '.node-password.k3s';
/** An agent's certificates last a year, and only a start renews them. */
export const AGENT_RESTART_MS = 270 * 86_400_000;

/** The Secret in which a server keeps a node's password. */
export function nodePassword(node: string): ObjectName {
  return { name: node + NODE_PASSWORD_SUFFIX, namespace: 'kube-system' };
}
