import { ConflictError } from '@backstage/errors';
import type { EdgeCluster } from '../model/EdgeCluster';
import { hasDeparted } from '../model/operations';
import {
  revocationsAnnotation,
  revocationsOf,
  type Revocations,
} from '../model/revocations';
import { backoffMs, sleep } from '../util/timing';
import type { Host } from './Host';

const ATTEMPTS = 8;

/** Changes a cluster's revocations as they are now, and loses none that another writer adds meanwhile. */
export async function changeRevocations(
  host: Host,
  { metadata: { name, uid } }: EdgeCluster,
  change: (revocations: Revocations) => Revocations,
): Promise<void> {
  for (let attempt = 1; attempt <= ATTEMPTS; attempt++) {
    const current = await host.fetch(name);
    // A move has copied the list by then.
    if (current?.metadata.uid !== uid || hasDeparted(current)) {
      throw new ConflictError(
        `The cluster "${name}" is changing hosts, or is gone. Try again in a moment.`,
      );
    }
    if (
      await host.annotate(
        current,
        revocationsAnnotation(change(revocationsOf(current))),
      )
    ) {
      return;
    }
    await sleep(backoffMs(attempt, 10, 500));
  }
  throw new ConflictError(`The cluster "${name}" keeps changing. Try again.`);
}
