import { InputError } from '@backstage/errors';
import {
  mayHaveWorkers,
  normalizeOwner,
  type Cluster,
  type ClusterRequest,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { ActionRun } from './ActionRun';
import { withAddonValues } from './addonValues';
import { reasonOf } from './apiErrors';
import { type Action, defineAction, toOutput } from './defineAction';
import { isPretendedBackup } from './dryRun';
import { removeIfNeverUp } from './removeIfNeverUp';
import { createInputSchema, type ActionOutput } from './schemas';
import { waitUntilUsable } from './waiting/waitUntilSettled';

async function withDefaultWorkers(
  run: ActionRun,
  request: ClusterRequest,
  count: number | undefined,
): Promise<ClusterRequest> {
  const { workers, fromBackup } = request;
  const isGiven = workers?.count !== undefined || workers?.autoscale;
  // A backup brings its own workers.
  if (!count || isGiven || fromBackup) {
    return request;
  }
  const { hosts } = await run.call(options => run.api.getOptions(options));
  const host = hosts.find(offered =>
    request.host ? offered.name === request.host : offered.default,
  );
  if (mayHaveWorkers(host?.workerPods.allowedOwners ?? [], request.owner)) {
    return { ...request, workers: { count } };
  }
  run.log(`No workers: ${request.owner} may not have worker pods on this host`);
  return request;
}

function sendCreate(run: ActionRun, request: ClusterRequest): Promise<Cluster> {
  return run.call(options =>
    run.api.createCluster(request, {
      ...options,
      // A cancel must not cut this call short: only its answer tells which cluster to remove.
      signal: undefined,
      dryRun: run.ctx.isDryRun,
      idempotencyKey: run.idempotencyKey(),
    }),
  );
}

/** Returns the cluster that an earlier run of this step created, or creates one if there is none. */
async function createOnce(
  run: ActionRun,
  request: ClusterRequest,
): Promise<Cluster> {
  for (let attempt = 1; ; attempt++) {
    let created: Cluster | undefined;
    const id = await run.ctx.checkpoint({
      key: `create.${run.name}.${attempt}`,
      fn: async () => {
        created = await sendCreate(run, request);
        return created.id;
      },
    });
    const cluster = created ?? (await run.findCluster());
    if (cluster?.id === id) {
      const verb = created ? 'Requested' : 'Resuming with';
      run.log(`${verb} cluster ${run.name} on host ${cluster.host}`);
      return cluster;
    }
  }
}

/** Finds the cluster that an earlier task made from the same request. The labels tell it from a cluster that was made for something else. */
async function findReusable(
  run: ActionRun,
  { owner, labels }: ClusterRequest,
): Promise<Cluster | undefined> {
  if (!labels) {
    throw new InputError('reuse: needs labels to know the cluster by');
  }
  const cluster = await run.findCluster();
  const isSame =
    cluster &&
    cluster.status.phase !== 'Deleting' &&
    normalizeOwner(cluster.owner) === normalizeOwner(owner) &&
    Object.entries(labels).every(
      ([key, value]) => cluster.labels?.[key] === value,
    );
  return isSame ? cluster : undefined;
}

/** Renews the cluster's expiry, wakes it, and gives it this request's workers. The API refuses another host or distribution. */
async function reuseCluster(
  run: ActionRun,
  {
    host,
    distribution,
    version,
    workers,
    ttl,
    expiresAt,
    sleeping = false,
  }: ClusterRequest,
  wait: boolean,
): Promise<ActionOutput> {
  const { isDryRun: dryRun } = run.ctx;
  const patch = {
    host,
    distribution,
    version,
    workers,
    ttl,
    expiresAt,
    sleeping,
  };
  const cluster = await run.call(options =>
    run.api.updateCluster(run.name, patch, { ...options, dryRun }),
  );
  run.log(`Reusing cluster ${run.name}`);
  return toOutput(
    wait && !dryRun ? await waitUntilUsable(run, cluster) : cluster,
  );
}

export async function createCluster(
  run: ActionRun,
  request: ClusterRequest,
  wait: boolean,
): Promise<ActionOutput> {
  if (run.ctx.isDryRun) {
    const { fromBackup, ...rest } = request;
    const cluster = await sendCreate(
      run,
      isPretendedBackup(run, fromBackup?.id) ? rest : request,
    );
    run.log(`Would create cluster ${run.name} on host ${cluster.host}`);
    return toOutput(cluster);
  }
  const created = await createOnce(run, request);
  try {
    return toOutput(wait ? await waitUntilUsable(run, created) : created);
  } catch (error) {
    if (!request.fromBackup) {
      await removeIfNeverUp(run, created);
    } else if (run.signal.aborted) {
      const outlook = `Only the wait has ended: cluster ${run.name} is kept, and its restore from the backup goes on.`;
      run.log(outlook);
      throw new Error(`${reasonOf(error).replace(/\.$/, '')}. ${outlook}`);
    }
    throw error;
  }
}

export const createClusterAction: Action = defineAction({
  id: 'edgeCluster:create',
  description:
    'Creates a Kubernetes cluster, and waits until it is in the catalog and Ready, or Sleeping if it is to sleep.',
  input: createInputSchema,
  async perform(
    run,
    { addonValues, defaultWorkers, reuse, wait, timeout, ...fields },
  ) {
    if (reuse && (await findReusable(run, fields))) {
      return reuseCluster(run, fields, wait);
    }
    const request = await withDefaultWorkers(
      run,
      withAddonValues(fields, addonValues),
      defaultWorkers,
    );
    return createCluster(run, request, wait);
  },
});
