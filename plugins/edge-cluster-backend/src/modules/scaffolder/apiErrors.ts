import { isError, ResponseError } from '@backstage/errors';
import { lossRefusal } from '../shared/lossRefusal';
import { isRecord } from '../../util/json';

const BUGS = ['RangeError', 'ReferenceError', 'SyntaxError', 'TypeError'];
const REFUSALS = ['AuthenticationError', 'ConflictError', 'NotAllowedError'];
const NEVER_CONNECTED = ['ECONNREFUSED', 'ENOTFOUND', 'EAI_AGAIN'];

function isResponseError(error: unknown): error is ResponseError {
  return isError(error) && error.name === 'ResponseError';
}

/** Whether the plugin itself said 404. A proxy, or a backend still starting, says so without this name. */
function isNotFound(error: unknown): boolean {
  return isResponseError(error) && error.cause.name === 'NotFoundError';
}

/** `fetch` reports a lost connection as a TypeError, with one of these messages. */
function isNetworkFailure(error: unknown): error is Error {
  return (
    isError(error) &&
    error.name === 'TypeError' &&
    ['fetch failed', 'terminated'].includes(error.message)
  );
}

/** Whether the backend may have got the request, and may still be working on it. */
export function isUnanswered(error: unknown): boolean {
  if (isNetworkFailure(error)) {
    const code = isRecord(error.cause) ? error.cause.code : undefined;
    return !NEVER_CONNECTED.includes(String(code));
  }
  return isResponseError(error)
    ? [502, 504].includes(error.statusCode)
    : isError(error) && error.name === 'TimeoutError';
}

/** Whether the same call may succeed later. */
export function isTransient(error: unknown): boolean {
  if (!isResponseError(error)) {
    return (
      isNetworkFailure(error) ||
      !(isError(error) && [...BUGS, ...REFUSALS].includes(error.name))
    );
  }
  // A backend that is stopping or starting cannot fetch signing keys, and answers 401.
  return (
    error.statusCode >= 500 ||
    [401, 408, 429].includes(error.statusCode) ||
    (error.statusCode === 404 && !isNotFound(error))
  );
}

/** The reason that the API gave, in place of "Request failed with 400". */
export function reasonOf(error: unknown): string {
  if (isResponseError(error)) {
    return error.cause.message;
  }
  return isError(error) ? error.message : String(error);
}

/** The error that the API threw, so that the task shows its name and its reason. */
export function unwrap(error: unknown): unknown {
  return isResponseError(error)
    ? lossRefusal(error) ??
        Object.assign(new Error(error.cause.message, { cause: error }), {
          name: error.cause.name,
        })
    : error;
}

/** Turns "no such cluster" into undefined. */
export function unlessMissing<Result>(
  call: Promise<Result>,
): Promise<Result | undefined> {
  return call.catch(error =>
    isNotFound(error) ? undefined : Promise.reject(error),
  );
}

/** The scaffolder logs a failed step's stack, which is only noise for a refusal or a timeout. Bugs and system errors keep theirs. */
export function dropStackUnlessBug(error: unknown): void {
  if (isError(error) && !BUGS.includes(error.name) && !error.code) {
    error.stack = `${error.name}: ${error.message}`;
  }
}
