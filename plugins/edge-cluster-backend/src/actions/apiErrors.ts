import { isError, ResponseError } from '@backstage/errors';

function isResponseError(error: unknown): error is ResponseError {
  return isError(error) && error.name === 'ResponseError';
}

/** Whether the plugin itself said 404. A proxy, or a backend still starting, says so without this name. */
function isNotFound(error: unknown): boolean {
  return isResponseError(error) && error.cause.name === 'NotFoundError';
}

/** Whether the same call may succeed later. */
export function isTransient(error: unknown): boolean {
  if (!isResponseError(error)) {
    const refusals = ['NotAllowedError', 'AuthenticationError'];
    return !(isError(error) && refusals.includes(error.name));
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
    ? Object.assign(new Error(error.cause.message, { cause: error }), {
        name: error.cause.name,
      })
    : error;
}

/** Turns "no such cluster" into undefined. */
export async function unlessMissing<Result>(
  call: Promise<Result>,
): Promise<Result | undefined> {
  try {
    return await call;
  } catch (error) {
    if (isNotFound(error)) {
      return undefined;
    }
    throw error;
  }
}
