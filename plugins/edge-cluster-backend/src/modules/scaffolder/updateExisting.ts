import { ConflictError, InputError, isError } from '@backstage/errors';
import type {
  Cluster,
  ClusterRequest,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { ActionRun } from './ActionRun';

interface UpdateRules {
  matchLabels?: Record<string, string>;
  acceptLoss?: boolean;
}

/** The first of `matchLabels` that `labels` lacks, as key=value. */
function missingLabel(
  { labels }: Pick<ClusterRequest, 'labels'>,
  { matchLabels = {} }: UpdateRules,
): string | undefined {
  return Object.entries(matchLabels)
    .find(([key, value]) => labels?.[key] !== value)
    ?.join('=');
}

/** Refuses a step whose second run would not recognise the cluster of its first. */
export function assertMatchesItself(
  request: ClusterRequest,
  rules: UpdateRules,
): void {
  const missing = missingLabel(request, rules);
  if (missing) {
    throw new InputError(`matchLabels: ${missing} must also be in labels`);
  }
}

/** Sends the request as a `PUT` to the cluster that has the name. Gives undefined if there is none, and never creates one. */
export async function updateExisting(
  run: ActionRun,
  requestFor: (found: Cluster) => ClusterRequest,
  rules: UpdateRules,
): Promise<Cluster | undefined> {
  const { isDryRun: dryRun } = run.ctx;
  for (; ; await run.pause()) {
    const found = await run.findCluster();
    if (!found) {
      return undefined;
    }
    const missing = missingLabel(found, rules);
    if (missing) {
      throw new ConflictError(
        `The name "${run.name}" is taken by a cluster without the label ${missing}`,
      );
    }
    // Protection holds a deletion back for good, so the API is left to refuse that cluster.
    if (
      found.status.phase === 'Deleting' &&
      !found.deletionProtection &&
      !dryRun
    ) {
      run.waitingOn(
        `Waiting for the deletion of the former cluster ${run.name}`,
      );
      continue;
    }
    try {
      // With If-Match, only the cluster whose labels were checked can be changed.
      return await run.call(options =>
        run.api.putCluster(run.name, requestFor(found), {
          ...options,
          dryRun,
          acceptLoss: rules.acceptLoss,
          ifMatch: found.etag,
        }),
      );
    } catch (error) {
      if (!isError(error) || error.name !== 'PreconditionFailedError') {
        throw error;
      }
      run.waitingOn(`Cluster ${run.name} keeps changing`);
    }
  }
}
