import {
  formatDurationSeconds,
  type Release,
  type ReleaseName,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { isReleaseBusy } from '../../util/releaseBusy';
import { sleep } from '../../util/timing';
import { durationMs } from '../../util/units';
import type { ActionRun } from './ActionRun';
import { type Action, defineAction, toOutput } from './defineAction';
import { dryRunOutput } from './dryRun';
import { readChartInputs } from './helmInstallFiles';
import {
  helmInstallInputSchema,
  helmInstallOutputSchema,
} from './helmInstallSchemas';
import { ingressUrls } from './ingressUrls';
import { expectCluster } from './waiting/waitUntilSettled';

const MAX_HELM_SECONDS = 3_600;
// Helm must give up before the action does, since only Helm can say what it waited for.
const HELM_SHARE = 0.8;
// The step that made the earlier request needs a moment to read its outcome, which the next run replaces.
const HANDOVER_MS = 2_000;

function helmTimeout(timeout: string): string {
  const seconds = Math.ceil((durationMs(timeout) / 1000) * HELM_SHARE);
  return formatDurationSeconds(Math.min(seconds, MAX_HELM_SECONDS));
}

/** Sends the request once no other request's Helm works on the release. */
async function sendInTurn(
  run: ActionRun,
  target: ReleaseName,
  send: () => Promise<Release>,
): Promise<Release> {
  // Reads do the waiting, since each write carries all the files and is audited. If a read fails, the next write decides.
  const isBusy = (): Promise<boolean> =>
    run
      .call(options => run.api.getRelease(run.name, target, options))
      .then(
        ({ stale, phase }) =>
          !stale && (phase === 'Installing' || phase === 'Uninstalling'),
        () => false,
      );
  for (;;) {
    try {
      return await send();
    } catch (error) {
      if (!isReleaseBusy(error)) {
        throw error;
      }
    }
    do {
      run.waitingOn(
        `Waiting for another request that changes release ${target.namespace}/${target.name}`,
      );
      await run.pause();
    } while (await isBusy());
    await sleep(HANDOVER_MS, run.signal);
  }
}

/** Helm's own wait passes some objects that are not ready, such as a LoadBalancer with no address. */
async function waitUntilReady(
  run: ActionRun,
  first: Release,
): Promise<Release> {
  const target = { namespace: first.namespace, name: first.name };
  const title = `Release ${target.namespace}/${target.name}`;
  let release = first;
  // A last known state may be from before this request, so it decides nothing.
  // An absent `ready` is unknown, and may stay so.
  while (
    release.stale ||
    release.phase !== 'Deployed' ||
    release.ready === false
  ) {
    const phase = release.stale ? undefined : release.phase;
    const hasFailedObject =
      phase === 'Deployed' &&
      release.objects?.some(({ state }) => state === 'Failed');
    if (phase === 'Failed' || hasFailedObject) {
      throw new Error(`${title} failed: ${release.message}`);
    }
    if (phase === 'Uninstalling') {
      throw new Error(`${title} is being uninstalled`);
    }
    run.waitingOn(
      release.staleReason ??
        (release.message || `${title} is ${release.phase}`),
    );
    await run.pause();
    release = await run.call(options =>
      run.api.getRelease(run.name, target, options),
    );
  }
  run.log(
    release.ready
      ? `${title} is Deployed and ready`
      : `${title} is Deployed, but whether it is ready is unknown`,
  );
  return release;
}

export const helmInstallAction: Action = defineAction({
  id: 'edgeCluster:helmInstall',
  description:
    'Installs or upgrades a Helm release in a cluster, from a repository or from the workspace, and waits until all that it installed is ready.',
  input: helmInstallInputSchema,
  output: helmInstallOutputSchema,
  async perform(run, { name, release, namespace, timeout, ...body }) {
    const { isDryRun } = run.ctx;
    const cluster = await (isDryRun ? run.findCluster() : expectCluster(run));
    if (!cluster) {
      return dryRunOutput(run, 'install into', cluster);
    }
    const files = await readChartInputs(run.ctx.workspacePath, body);
    const target = { namespace, name: release };
    // No checkpoint: the same request joins a run that is under way, and retries one that failed.
    const requested = await sendInTurn(run, target, () =>
      run.call(options =>
        run.api.installRelease(
          name,
          target,
          { ...body, ...files, timeout: helmTimeout(timeout) },
          { ...options, dryRun: isDryRun },
        ),
      ),
    );
    const verb = isDryRun ? 'Would install' : 'Installing';
    run.log(
      `${verb} chart ${body.chart} as ${namespace}/${release} in cluster ${name}`,
    );
    const { phase, version, requestedVersion, revision, objects } =
      body.wait && !isDryRun ? await waitUntilReady(run, requested) : requested;
    return {
      ...toOutput(cluster),
      release,
      namespace,
      releasePhase: phase,
      version: version ?? requestedVersion,
      revision,
      urls: await ingressUrls(run, cluster, objects),
    };
  },
});
