import { ServiceUnavailableError } from '@backstage/errors';

/** A 503 that keeps its cause. Backstage's constructor would repeat the cause in the message and the answer. */
export function unavailable(message: string, cause: unknown): Error {
  const error = new ServiceUnavailableError(message);
  return Object.defineProperty(error, 'cause', {
    value: cause,
    enumerable: false,
  });
}

// Backstage answers with an error's statusCode, and has no classes for these.

export class PreconditionFailedError extends Error {
  override readonly name = 'PreconditionFailedError';
  readonly statusCode = 412;
}

export class TooManyRequestsError extends Error {
  override readonly name = 'TooManyRequestsError';
  readonly statusCode = 429;
}
