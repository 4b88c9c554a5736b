import { isError } from '@backstage/errors';

/** An error's own words. A failed connection to a name with several addresses has only a code. */
export function errorMessage(error: unknown): string {
  return isError(error)
    ? error.message || String(error.code ?? error.name)
    : String(error);
}
