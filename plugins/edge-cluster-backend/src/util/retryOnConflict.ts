import { ConflictError } from '@backstage/errors';
import { backoffMs, sleep } from './timing';

const MAX_ATTEMPTS = 8;

/** What an attempt returns when another writer has changed the object since the attempt read it. */
export const CONFLICT = Symbol('conflict');

/** Repeats a read-modify-write of a cluster's object until it meets no conflict. */
export async function retryOnConflict<T>(
  cluster: string,
  attempt: () => Promise<T | typeof CONFLICT>,
): Promise<T> {
  for (let attempts = 1; attempts <= MAX_ATTEMPTS; attempts++) {
    const result = await attempt();
    if (result !== CONFLICT) {
      return result;
    }
    await sleep(backoffMs(attempts, 10, 500));
  }
  throw new ConflictError(
    `The cluster "${cluster}" keeps changing. Try again.`,
  );
}
