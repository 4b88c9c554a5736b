import type { V1LabelSelector } from '@kubernetes/client-node';
import type { KubeObject } from './objects.ts';

/** Whether a label selector matches an object. */
export function selects(
  { matchLabels = {}, matchExpressions = [] }: V1LabelSelector = {},
  { metadata }: KubeObject,
): boolean {
  const labels = new Map(Object.entries(metadata.labels ?? {}));
  return (
    Object.entries(matchLabels).every(
      ([key, value]) => labels.get(key) === value,
    ) &&
    matchExpressions.every(({ key, operator, values = [] }) => {
      const isMet = operator.endsWith('In')
        ? values.some(value => value === labels.get(key))
        : labels.has(key);
      return operator.includes('Not') ? !isMet : isMet;
    })
  );
}
