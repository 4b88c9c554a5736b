import { isError } from '@backstage/errors';

/** For a log line: the stack of a programming error. For other errors, the message is enough. */
export function stackOf(error: unknown): { stack?: string } {
  const isBug = [TypeError, RangeError, ReferenceError, SyntaxError].some(
    type => isError(error) && error.name === type.name,
  );
  return isBug && isError(error) ? { stack: error.stack } : {};
}

/** An error's message. A failed connection to a name with several addresses has only a code. */
export function errorMessage(error: unknown): string {
  return isError(error)
    ? error.message || String(error.code ?? error.name)
    : String(error);
}
