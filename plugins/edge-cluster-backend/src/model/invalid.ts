import { invalidField } from '@edge-cluster/backstage-plugin-edge-cluster-common';

/** Refuses a field of a cluster, in the same words as its schema does. */
export function invalid(field: string, rule: string): Error {
  return invalidField('cluster', field, rule);
}

export function notOnOffer(
  field: string,
  value: string,
  offered: Iterable<string>,
): Error {
  const list = [...offered].join(', ') || 'none';
  return invalid(field, `"${value}" is not on offer (on offer: ${list})`);
}
