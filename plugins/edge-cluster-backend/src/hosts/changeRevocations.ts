import { ConflictError } from '@backstage/errors';
import type { EdgeCluster } from '../model/EdgeCluster';
import { hasDeparted } from '../model/operations';
import {
  type Revocations,
  revocationsAnnotation,
  revocationsOf,
} from '../model/revocations';
import { CONFLICT, retryOnConflict } from '../util/retryOnConflict';
import type { Host } from './Host';

/** Changes a cluster's revocations as they are now, and loses none that another writer adds meanwhile. */
export async function changeRevocations(
  host: Host,
  { metadata: { name, uid } }: EdgeCluster,
  change: (revocations: Revocations) => Revocations,
): Promise<void> {
  await retryOnConflict(name, async () => {
    const current = await host.fetch(name);
    // A move has copied the list by then.
    if (current?.metadata.uid !== uid || hasDeparted(current)) {
      throw new ConflictError(
        `The cluster "${name}" is changing hosts, or is gone. Try again in a moment.`,
      );
    }
    const annotation = revocationsAnnotation(change(revocationsOf(current)));
    return (await host.annotate(current, annotation)) ?? CONFLICT;
  });
}
