import { toError } from '@backstage/errors';
import {
  fieldErrorsOf,
  OPTION_HEADERS,
  type Cluster,
  type ClusterRequest,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { ActionRun } from './ActionRun';
import { withAddonValues } from './addonValues';
import { reasonOf } from './apiErrors';
import { chooseNodes, withoutSharedNodes } from './chooseNodes';
import { type Action, defineAction, toOutput } from './defineAction';
import { isPretendedBackup } from './dryRun';
import { removeIfNeverUp } from './removeIfNeverUp';
import { createInputSchema, type ActionOutput } from './schemas';
import { assertMatchesItself, updateExisting } from './updateExisting';
import {
  targetOf,
  waitUntilSettled,
  waitUntilUsable,
} from './waiting/waitUntilSettled';

/** Updates the cluster that has the name, and gives undefined if there is none. */
type Update = () => Promise<Cluster | undefined>;

type CreateRequest = ClusterRequest & { acceptLoss?: boolean };

interface Outcome {
  cluster: Cluster;
  /** Whether this step made the cluster. */
  isOwn: boolean;
}

async function sendCreate(
  run: ActionRun,
  { acceptLoss, ...request }: CreateRequest,
): Promise<Cluster> {
  try {
    return await run.call(options =>
      run.api.createCluster(request, {
        ...options,
        // A cancel must not cut this call short: only its answer tells which cluster to remove.
        signal: undefined,
        acceptLoss,
        dryRun: run.ctx.isDryRun,
        idempotencyKey: run.idempotencyKey(),
      }),
    );
  } catch (error) {
    // Only this step has the key, so it made the cluster before a restart, with a default or an input that has changed since.
    const isResumed = fieldErrorsOf(toError(error).cause).some(
      ({ path }) => path === OPTION_HEADERS.idempotencyKey,
    );
    const earlier = isResumed && (await run.findCluster());
    if (!earlier) {
      throw error;
    }
    return earlier;
  }
}

async function submit(
  run: ActionRun,
  request: CreateRequest,
  update?: Update,
): Promise<Outcome> {
  const updated = await update?.();
  if (updated) {
    return { cluster: updated, isOwn: false };
  }
  try {
    return { cluster: await sendCreate(run, request), isOwn: true };
  } catch (error) {
    // Another task may have taken the name since this one looked.
    const raced = toError(error).name === 'ConflictError' && (await update?.());
    if (!raced) {
      throw error;
    }
    return { cluster: raced, isOwn: false };
  }
}

/** Returns the cluster that an earlier run of this step created or updated, or submits the request if there is none. */
async function submitOnce(
  run: ActionRun,
  request: CreateRequest,
  update?: Update,
): Promise<Outcome> {
  for (let attempt = 1; ; attempt++) {
    let sent: Outcome | undefined;
    const saved = await run.ctx.checkpoint({
      key: `create.${run.name}.${attempt}`,
      fn: async () => {
        sent = await submit(run, request, update);
        const { id } = sent.cluster;
        return sent.isOwn ? id : { updated: id };
      },
    });
    const isOwn = typeof saved === 'string';
    const cluster = sent?.cluster ?? (await run.findCluster());
    if (cluster?.id === (isOwn ? saved : saved.updated)) {
      const did = isOwn ? 'Requested' : 'Updating';
      run.log(
        `${sent ? did : 'Resuming with'} cluster ${run.name} on host ${
          cluster.host
        }`,
      );
      run.logWarnings(cluster);
      return { cluster, isOwn };
    }
  }
}

export async function createCluster(
  run: ActionRun,
  request: CreateRequest,
  { wait, waitForEntity = true }: { wait: boolean; waitForEntity?: boolean },
  update?: Update,
): Promise<ActionOutput> {
  if (run.ctx.isDryRun) {
    const { fromBackup, ...rest } = request;
    const { cluster, isOwn } = await submit(
      run,
      isPretendedBackup(run, fromBackup?.id) ? rest : request,
      update,
    );
    const verb = isOwn ? 'create' : 'update';
    run.log(`Would ${verb} cluster ${run.name} on host ${cluster.host}`);
    run.logWarnings(cluster);
    return toOutput(cluster);
  }
  const { cluster, isOwn } = await submitOnce(run, request, update);
  const waitFor = waitForEntity ? waitUntilUsable : waitUntilSettled;
  if (!isOwn) {
    return toOutput(wait ? await waitFor(run, targetOf(cluster)) : cluster);
  }
  try {
    return toOutput(wait ? await waitFor(run, cluster) : cluster);
  } catch (error) {
    if (!request.fromBackup) {
      await removeIfNeverUp(run, cluster, { mayBeShared: Boolean(update) });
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
    'Creates a Kubernetes cluster, or with ifExists updates it, and waits until it is in the catalog and Ready, or Sleeping if it is to sleep.',
  input: createInputSchema,
  async perform(
    run,
    {
      addonValues,
      defaultWorkers,
      preferShared,
      unlessShared,
      waitForEntity,
      ifExists,
      matchLabels,
      acceptLoss,
      wait,
      timeout,
      ...fields
    },
  ) {
    const asked = withAddonValues(fields, addonValues);
    const rules = { matchLabels, acceptLoss };
    assertMatchesItself(asked, rules);
    const defaults = { defaultWorkers, preferShared, unlessShared };
    // An existing cluster keeps its kind of nodes, and the default workers are only for a new one.
    const requestFor = ({ workers }: Cluster): ClusterRequest =>
      workers.shared ? asked : withoutSharedNodes(asked, defaults);
    const update: Update | undefined =
      ifExists === 'update'
        ? () => updateExisting(run, requestFor, rules)
        : undefined;
    const request = await chooseNodes(run, asked, defaults);
    return createCluster(
      run,
      { ...request, acceptLoss },
      { wait, waitForEntity },
      update,
    );
  },
});
