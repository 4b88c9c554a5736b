import { isError } from '@backstage/errors';

/** For a log line: a bug of ours keeps its stack. Other errors say enough, and repeat with each retry. */
export function stackOf(error: unknown): { stack?: string } {
  const isBug = [TypeError, RangeError, ReferenceError, SyntaxError].some(
    type => isError(error) && error.name === type.name,
  );
  return isBug && isError(error) ? { stack: error.stack } : {};
}

/** An error's own words. A failed connection to a name with several addresses has only a code. */
export function errorMessage(error: unknown): string {
  return isError(error)
    ? error.message || String(error.code ?? error.name)
    : String(error);
}
