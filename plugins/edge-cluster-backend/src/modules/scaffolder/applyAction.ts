import { ConflictError, InputError, isError } from '@backstage/errors';
import type {
  AppliedManifests,
  ManifestsRequest,
  ObjectState,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { withoutLastWords } from '../../util/withoutLastWords';
import { parseManifestsInSlices } from '../../yaml/parseManifests';
import type { ActionRun } from './ActionRun';
import { isUnanswered, reasonOf } from './apiErrors';
import { type Action, defineAction, toOutput } from './defineAction';
import { dryRunOutput } from './dryRun';
import { ingressUrls } from './ingressUrls';
import {
  applyInputSchema,
  applyOutputSchema,
  type ApplyOutput,
} from './applySchemas';
import { expectCluster } from './waiting/waitUntilSettled';
import { WorkspaceManifests } from './workspaceManifests';

const WAIT_PER_CALL = '20s';
// The backend ends an apply after 90 s, whether or not its caller is still there.
const MAX_APPLY_MS = 95_000;
const MAX_OBJECTS_NAMED = 5;

function describeObjects(objects: Array<Omit<ObjectState, 'state'>>): string {
  const named = objects
    .slice(0, MAX_OBJECTS_NAMED)
    .map(({ kind, namespace, name, message }) => {
      const path = namespace ? `${namespace}/${name}` : name;
      return message
        ? `${kind} ${path}: ${withoutLastWords(message)}`
        : `${kind} ${path}`;
    });
  const others = objects.length - named.length;
  return [...named, ...(others > 0 ? [`and ${others} more`] : [])].join('; ');
}

function countOf({ objects }: AppliedManifests): string {
  return objects.length === 1 ? '1 object' : `${objects.length} objects`;
}

/** If the answer is lost, the apply is sent once more, after the first request must have ended. */
function apply(
  run: ActionRun,
  request: ManifestsRequest,
  acceptLoss: boolean | undefined,
): Promise<AppliedManifests> {
  let isRepeat = false;
  return run.call(async options => {
    const endsBy = Date.now() + MAX_APPLY_MS;
    try {
      return await run.api.applyManifests(run.name, request, {
        ...options,
        dryRun: run.ctx.isDryRun,
        acceptLoss,
      });
    } catch (error) {
      if (run.signal.aborted || !isUnanswered(error)) {
        throw error;
      }
      if (isRepeat) {
        throw new ConflictError(
          `The apply to cluster ${run.name} twice got no answer (${reasonOf(
            error,
          )}), and may have succeeded. Send fewer objects in one step.`,
        );
      }
      isRepeat = true;
      while (Date.now() < endsBy) {
        run.waitingOn('The apply got no answer, and may still be running');
        await run.pause();
      }
      throw error;
    }
  });
}

async function waitForObjects(
  run: ActionRun,
  { namespace }: ManifestsRequest,
  first: AppliedManifests,
): Promise<AppliedManifests> {
  // A wait needs only the objects' names, so nothing is sent, built or parsed again.
  const content = JSON.stringify({
    kind: 'List',
    items: first.objects.map(({ apiVersion, kind, ...object }) => ({
      apiVersion,
      kind,
      metadata: { name: object.name, namespace: object.namespace },
    })),
  });
  let applied = first;
  for (let calls = 0; !applied.ready; calls++) {
    const unready = applied.objects.filter(({ state }) => state !== 'Ready');
    const failed = unready.filter(({ state }) => state === 'Failed');
    if (failed.length > 0) {
      throw new Error(
        `Failed in cluster ${run.name}: ${describeObjects(failed)}`,
      );
    }
    run.waitingOn(describeObjects(unready));
    // The API does the waiting, so the first call can go at once.
    if (calls > 0) {
      await run.pause();
    }
    applied = await run.call(options =>
      run.api.applyManifests(
        run.name,
        { content, namespace, onlyWait: true, waitFor: WAIT_PER_CALL },
        options,
      ),
    );
  }
  run.log('Every object is ready');
  return applied;
}

/** Throws if the manifests cannot be read, or hold no object. */
async function check(
  run: ActionRun,
  { content, files = [] }: ManifestsRequest,
): Promise<void> {
  const inline = content === undefined ? [] : [{ name: 'content', content }];
  // Only kustomize can judge a kustomization's files, and it runs on the cluster's host.
  if (files.some(({ encoding }) => encoding)) {
    return;
  }
  const objects = await parseManifestsInSlices(
    [...inline, ...files],
    run.signal,
  );
  if (objects.length === 0) {
    throw new InputError('The manifests hold no object');
  }
}

async function applyAndWait(
  run: ActionRun,
  request: ManifestsRequest,
  { wait, acceptLoss }: { wait: boolean; acceptLoss?: boolean },
): Promise<ApplyOutput> {
  const { isDryRun } = run.ctx;
  const cluster = await (isDryRun ? run.findCluster() : expectCluster(run));
  if (!cluster) {
    return dryRunOutput(run, 'apply to', cluster);
  }
  // This call does not wait, so that even a short timeout can name what is not ready.
  const first = await apply(run, request, acceptLoss);
  const verb = isDryRun ? 'Would apply' : 'Applied';
  run.log(`${verb} ${countOf(first)} to cluster ${run.name}`);
  const { pruned, kept, warnings } = first;
  warnings?.forEach(warning => run.ctx.logger.warn(warning));
  if (pruned?.length) {
    run.log(
      `${isDryRun ? 'Would prune' : 'Pruned'} ${describeObjects(pruned)}`,
    );
  }
  if (kept?.length) {
    run.ctx.logger.warn(`Not pruned: ${describeObjects(kept)}`);
  }
  const { objects } =
    wait && !isDryRun ? await waitForObjects(run, request, first) : first;
  // Any signed-in user may be able to read a task.
  const shown = objects.map(object => ({
    ...object,
    message: withoutLastWords(object.message),
  }));
  const urls = await ingressUrls(run, cluster, objects);
  return { ...toOutput(cluster), objects: shown, pruned, kept, urls };
}

async function readFiles(
  { ctx, signal }: ActionRun,
  { paths = [], kustomization }: { paths?: string[]; kustomization?: string },
): Promise<ManifestsRequest['files']> {
  const manifests = new WorkspaceManifests(ctx.workspacePath, signal);
  if (kustomization && !(await manifests.addKustomization(kustomization))) {
    throw new InputError(
      `${kustomization} is not a folder with a kustomization.yaml in the workspace`,
    );
  }
  for (const path of paths) {
    await manifests.add(path);
  }
  return manifests.files.length > 0 ? manifests.files : undefined;
}

export const applyAction: Action = defineAction({
  id: 'edgeCluster:apply',
  description:
    'Applies manifests to a cluster, from text or from files or a kustomization in the workspace, prunes those that an inventory no longer has, and waits until their objects are ready.',
  input: applyInputSchema,
  output: applyOutputSchema,
  async perform(run, { content, namespace, inventory, ...options }) {
    const files = await readFiles(run, options);
    const request = { content, files, namespace, inventory };
    if (options.onlyCheck) {
      await check(run, request);
      return { name: run.name };
    }
    return applyAndWait(run, request, options).catch(error => {
      if (options.failureNote && isError(error)) {
        const cause = error.message.replace(/\.$/, '');
        error.message = `${cause}. ${options.failureNote}`;
      }
      throw error;
    });
  },
});
