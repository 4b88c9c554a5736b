import { backoffMs, sleep } from '../util/timing';
import { isQuotaRace } from './errors';

const MAX_TRIES = 6;

/**
 * Repeats a write that lost a race to update its namespace's ResourceQuota. The API server then
 * stores nothing and answers 409, which a caller would take to mean that the object exists.
 */
export async function despiteQuotaRace<T>(write: () => Promise<T>): Promise<T> {
  for (let tries = 1; ; tries++) {
    try {
      return await write();
    } catch (cause) {
      if (!isQuotaRace(cause)) {
        throw cause;
      }
      if (tries === MAX_TRIES) {
        throw new Error("the host's ResourceQuota is too busy", { cause });
      }
      await sleep(backoffMs(tries, 20, 500));
    }
  }
}
