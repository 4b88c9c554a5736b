// One namespace on the host holds all of a cluster's namespaces. So each name there ends in a hash of
// the namespace and the name, and each label key in a hash of the key. None can be a name or key of the host's own.
import { hash } from 'node:crypto';
import type { V1LabelSelector } from '@kubernetes/client-node';
import type { Labels } from './kube/objects.ts';

// 80 bits, so that nobody can find a name in their own namespace that maps to one in another.
const HASH_LENGTH = 20;

export const LABEL_PREFIX = 'label.edgecluster.dev/';
/** On a host's pod: the namespace of the cluster's pod. */
export const NAMESPACE_LABEL = 'edgecluster.dev/namespace';

export function hashOf(value: unknown, length: number = HASH_LENGTH): string {
  return hash('sha256', JSON.stringify(value)).slice(0, length);
}

/** The start of `text` as part of a DNS label that begins with a letter. */
export function readable(text: string, length: number): string {
  return text
    .toLowerCase()
    .replace(/[^a-z0-9]/g, '-')
    .replace(/^(?![a-z])/, 'x')
    .slice(0, length);
}

/** The name of an object's twin on the host. It is also the object's key in caches and queues. */
export function hostName(source: { namespace?: string; name: string }): string {
  const { namespace = '', name } = source;
  return `${readable(name, 41)}-x${hashOf([namespace, name])}`;
}

export function hostLabelKey(key: string): string {
  return `${LABEL_PREFIX}${hostName({ name: key })}`;
}

export function hostLabels(
  namespace: string = '',
  labels: Labels = {},
): Labels {
  const entries = Object.entries(labels).map(([key, value]) => [
    hostLabelKey(key),
    value,
  ]);
  return { ...Object.fromEntries(entries), [NAMESPACE_LABEL]: namespace };
}

/** Selects the twins of the pods that `selector` selects in these namespaces. */
export function hostSelector(
  namespaces: string[],
  { matchLabels = {}, matchExpressions = [] }: V1LabelSelector = {},
): V1LabelSelector {
  const requirements = [
    ...Object.entries(matchLabels).map(([key, value]) => ({
      key,
      operator: 'In',
      values: [value],
    })),
    ...matchExpressions,
  ];
  return {
    matchExpressions: [
      // The list must not be empty, and no namespace has an empty name.
      { key: NAMESPACE_LABEL, operator: 'In', values: ['', ...namespaces] },
      ...requirements.map(each => ({ ...each, key: hostLabelKey(each.key) })),
    ],
  };
}

const HASH_SUFFIX = new RegExp(`-x[0-9a-f]{${HASH_LENGTH}}\\b`, 'g');

/** One of the host's messages, with the names that the cluster's users know. */
export function inOwnNames(message: string): string {
  return message.replace(HASH_SUFFIX, '');
}
