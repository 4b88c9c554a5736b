import type { Cluster } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { ActionRun } from '../ActionRun';

/** Reads come from a cache, which may not have seen a write that was just accepted. */
export const CACHE_LAG_MS = 5_000;

/** Makes a function that reads one cluster, by id, and throws once it is deleted. */
export function pollCluster(
  run: ActionRun,
  id: string,
): () => Promise<Cluster> {
  let last: Cluster | undefined;
  return async () => {
    // A move hands the cluster from one host's cache to another's.
    const mayBeMissing = !last || last.status.operation?.phase === 'Running';
    const mayBeMissingUntil = mayBeMissing ? Date.now() + CACHE_LAG_MS : 0;
    last = await run.findCluster();
    while (last?.id !== id) {
      if (Date.now() >= mayBeMissingUntil) {
        throw new Error(`Cluster ${run.name} was deleted`);
      }
      await run.pause();
      last = await run.findCluster();
    }
    if (last.status.phase === 'Deleting') {
      throw new Error(`Cluster ${run.name} is being deleted`);
    }
    return last;
  };
}
