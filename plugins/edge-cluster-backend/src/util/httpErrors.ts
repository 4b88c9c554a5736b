// Backstage answers with an error's statusCode, and has no classes for these.

export class PreconditionFailedError extends Error {
  override readonly name = 'PreconditionFailedError';
  readonly statusCode = 412;
}

export class TooManyRequestsError extends Error {
  override readonly name = 'TooManyRequestsError';
  readonly statusCode = 429;
}
