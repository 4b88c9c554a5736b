import { InputError } from '@backstage/errors';

/** Refuses a cluster, in the same words as a schema does. */
export function invalid(field: string, rule: string): InputError {
  return new InputError(`Invalid cluster. ${field}: ${rule}`);
}

export function notOnOffer(
  field: string,
  value: string,
  offered: Iterable<string>,
): InputError {
  return invalid(
    field,
    `"${value}" is not on offer (on offer: ${
      [...offered].join(', ') || 'none'
    })`,
  );
}
