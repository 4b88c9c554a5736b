import { ConflictError } from '@backstage/errors';
import { ClusterDirectory, FoundCluster } from '../../api/ClusterDirectory';
import { onHost } from '../../api/hostErrors';
import { isAsleep } from '../../model/EdgeCluster';
import { isBusy, operationOf } from '../../model/operations';
import { CONFLICT, retryOnConflict } from '../../util/retryOnConflict';

export interface WriteOptions {
  dryRun?: boolean;
}

/** Throws unless the cluster has data, runs, and has no other operation under way. */
export function assertIdle({ object, cluster }: FoundCluster): void {
  const refusal = (what: string): Error =>
    new ConflictError(`The cluster "${cluster.name}" ${what}`);
  if (object.metadata.deletionTimestamp) {
    throw refusal('is being deleted');
  }
  if (isBusy(object)) {
    throw refusal(`has a ${operationOf(object)?.type.toLowerCase()} under way`);
  }
  if (isAsleep(object)) {
    throw refusal('is asleep. Set sleeping to false to wake it.');
  }
  if (!cluster.status.apiFirstUpAt) {
    throw refusal('has not come up yet');
  }
}

/** The controller begins no operation while it refuses the cluster's spec. */
export function assertValidSpec({
  cluster: { name, status },
}: FoundCluster): void {
  if (status.conditions.some(({ reason }) => reason === 'InvalidSpec')) {
    throw new ConflictError(
      `The spec of the cluster "${name}" must be mended first. ${status.message}`,
    );
  }
}

/**
 * Writes a request for the controller as annotations of the cluster's object. `decide` returns them, or undefined if
 * there is nothing to do. It runs again whenever the object has changed before the write.
 */
export async function requestWork(
  directory: ClusterDirectory,
  { host, cluster: { name } }: FoundCluster,
  { dryRun }: WriteOptions,
  decide: (current: FoundCluster) => Record<string, string> | undefined,
): Promise<FoundCluster> {
  return retryOnConflict(name, async () => {
    const current = await directory.fresh(host, name);
    const { object } = current;
    const annotations = decide(current);
    if (!annotations) {
      return current;
    }
    const written = dryRun
      ? { ...object, metadata: { ...object.metadata, annotations } }
      : await onHost(host, host.annotate(object, annotations));
    return written ? directory.describe(host, written) : CONFLICT;
  });
}
