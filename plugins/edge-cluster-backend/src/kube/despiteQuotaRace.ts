import { backoffMs, sleep } from '../util/timing';
import { isKubeError } from './KubeApiError';

const MAX_TRIES = 6;

function isQuotaRace(error: unknown): boolean {
  return (
    isKubeError(error, 409) &&
    error.message.includes('cannot be fulfilled on resourcequotas')
  );
}

/**
 * Repeats a write that lost a race to update its namespace's ResourceQuota. The API server then
 * stores nothing and answers 409, which a caller would take to mean that the object exists.
 */
export async function despiteQuotaRace<T>(write: () => Promise<T>): Promise<T> {
  for (let tries = 1; ; tries++) {
    try {
      return await write();
    } catch (error) {
      if (!isQuotaRace(error)) {
        throw error;
      }
      if (tries === MAX_TRIES) {
        throw new Error("the host's ResourceQuota is too busy", {
          cause: error,
        });
      }
      await sleep(backoffMs(tries, 20, 500));
    }
  }
}
