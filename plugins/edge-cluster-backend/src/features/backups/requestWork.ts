import { ConflictError } from '@backstage/errors';
import { isBusy, operationOf } from '../../model/operations';
import { hashOf } from '../../util/json';
import type { Caller } from '../../api/authorization/Caller';
import {
  ClusterDirectory,
  FoundCluster,
  onHost,
} from '../../api/ClusterDirectory';

export interface WorkOptions {
  dryRun?: boolean;
  acceptLoss?: boolean;
  idempotencyKey?: string;
}

const ATTEMPTS = 8;

export function requestKeyOf(
  caller: Caller,
  { idempotencyKey }: WorkOptions,
  what: unknown,
): string | undefined {
  return idempotencyKey && hashOf([caller.ref, idempotencyKey, what]);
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
  if (cluster.sleeping) {
    throw refusal('is asleep. Set sleeping to false to wake it.');
  }
  if (!cluster.status.apiFirstUpAt) {
    throw refusal('has not come up yet');
  }
}

/**
 * Leaves a request for the controller on the cluster's object, which must be as `decide` saw it.
 * `decide` gives the annotations to write, or undefined if there is nothing to do.
 */
export async function requestWork(
  directory: ClusterDirectory,
  { host, cluster: { name } }: FoundCluster,
  { dryRun }: WorkOptions,
  decide: (current: FoundCluster) => Record<string, string> | undefined,
): Promise<FoundCluster> {
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const current = await directory.fresh(host, name);
    const { object } = current;
    const annotations = decide(current);
    if (!annotations) {
      return current;
    }
    const written = dryRun
      ? { ...object, metadata: { ...object.metadata, annotations } }
      : await onHost(host, host.annotate(object, annotations));
    if (written) {
      return directory.describe(host, written);
    }
  }
  throw new ConflictError(`The cluster "${name}" keeps changing. Try again.`);
}
