import { clip } from '../util/clip';
import { isRecord } from '../util/json';

const MAX_MESSAGE_LENGTH = 600;

/** An API server's refusal. It holds the message of the `Status`, and nothing else of the exchange. */
export class KubeApiError extends Error {
  override readonly name = 'KubeApiError';

  /** Not named `status` or `statusCode`, which Backstage would pass on as our own answer. */
  readonly httpCode: number;
  readonly retryAfterMs?: number;

  constructor(httpCode: number, status: unknown, retryAfter?: string) {
    const message =
      isRecord(status) && typeof status.message === 'string'
        ? status.message
        : '';
    super(
      clip(message, MAX_MESSAGE_LENGTH) ||
        `the API server answered HTTP ${httpCode}`,
    );
    this.httpCode = httpCode;
    this.retryAfterMs =
      Number(retryAfter) > 0
        ? Math.min(Number(retryAfter), 60) * 1000
        : undefined;
  }
}

export function isKubeError(
  error: unknown,
  ...httpCodes: number[]
): error is KubeApiError {
  return error instanceof KubeApiError && httpCodes.includes(error.httpCode);
}

/** Whether a cluster's own rules or its full datastore keep a write out, so that trying again will not help. */
export function isRefusedWrite(error: unknown): error is KubeApiError {
  return (
    isKubeError(error, 400, 403, 422) ||
    (isKubeError(error, 500) &&
      /webhook|database space exceeded/.test(error.message))
  );
}

/** Resolves to undefined where the API server answers with this code. */
export async function ignoreStatus<T>(
  httpCode: number,
  call: Promise<T>,
): Promise<T | undefined> {
  try {
    return await call;
  } catch (error) {
    if (isKubeError(error, httpCode)) {
      return undefined;
    }
    throw error;
  }
}
