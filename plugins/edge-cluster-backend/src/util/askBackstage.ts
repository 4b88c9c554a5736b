import { errorMessage } from './errorMessage';
import { unavailable } from './httpErrors';
import { withTimeout } from './timing';

const TIMEOUT_MS = 10_000;

/** Bounds a call to another plugin, whose clients set no timeout. `what` completes "Cannot ask …". */
export function askBackstage<T>(what: string, call: Promise<T>): Promise<T> {
  return withTimeout(TIMEOUT_MS, call).catch(error => {
    const message = `Cannot ask ${what}: ${errorMessage(error)}`;
    throw unavailable(message, error);
  });
}
