import { ServiceUnavailableError } from '@backstage/errors';
import { errorMessage } from './errorMessage';
import { untilAborted } from './timing';

const TIMEOUT_MS = 10_000;

/** Bounds a call to another plugin, whose clients set no timeout. `what` completes "Cannot ask …". */
export function askBackstage<T>(what: string, call: Promise<T>): Promise<T> {
  return untilAborted(call, AbortSignal.timeout(TIMEOUT_MS)).catch(error => {
    throw new ServiceUnavailableError(
      `Cannot ask ${what}: ${errorMessage(error)}`,
    );
  });
}
