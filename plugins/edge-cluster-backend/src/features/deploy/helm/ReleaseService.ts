import { ConflictError, InputError, NotFoundError } from '@backstage/errors';
import {
  Page,
  parseDurationSeconds,
  parseInput,
  Release,
  ReleaseName,
  releaseNameSchema,
  releaseRequestSchema,
  ServiceQuery,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { ChartRepository } from '../../../config/chartRepositorySchema';
import { MAX_HELM_RUNS } from '../../controlplane/namespace/quota';
import { DEFAULT_HELM_SECONDS, HelmTask } from './helmJob';
import { HelmRun, HelmRuns } from './HelmRuns';
import type { Change } from '../../../hosts/changeEvents';
import type { Scope } from '../../../model/accessRules';
import { StoredRelease, storedReleases } from './storedReleases';
import { hashOf } from '../../../util/json';
import { blameWebhook } from '../blameWebhook';
import type { Caller } from '../../../api/authorization/Caller';
import { grantToCaller } from '../../access/credentials/issueCredential';
import { noteChange } from '../../../api/noteChange';
import { fieldsOf, Listing, pager } from '../../../api/paginate';
import type { TenantSession, TenantAccess } from '../../../api/TenantAccess';

const keyOf = ({ namespace, name }: ReleaseName): string =>
  `${namespace} ${name}`;
const RELEASES: Listing<Release> = {
  key: keyOf,
  fields: fieldsOf(
    'name',
    'namespace',
    'phase',
    'chart',
    'version',
    'revision',
    'addon',
  ),
};

const PHASES: Record<string, Release['phase'] | undefined> = {
  deployed: 'Deployed',
  failed: 'Failed',
  uninstalling: 'Uninstalling',
};

/** A run of ours that has not succeeded is the latest news. Otherwise Helm's own record is, whoever wrote it. */
async function describe(
  runs: HelmRuns,
  run?: HelmRun,
  stored?: StoredRelease,
): Promise<Release | undefined> {
  const { name: chart, version } =
    (await stored?.content())?.chart.metadata ?? {};
  const known = {
    chart,
    version,
    revision: stored?.revision,
    addon: stored?.addon ?? run?.addon,
  };
  if (run && run.state !== 'succeeded') {
    const busy = run.chart ? 'Installing' : 'Uninstalling';
    const asked = run.chart && { chart: run.chart, version: run.version };
    return {
      ...run.release,
      ...known,
      ...asked,
      phase: run.state === 'failed' ? 'Failed' : busy,
      message: await runs.explain(run),
    };
  }
  if (!stored || stored.status === 'uninstalled') {
    return undefined;
  }
  const phase = PHASES[stored.status] ?? 'Installing';
  return {
    name: stored.name,
    namespace: stored.namespace,
    ...known,
    phase,
    message: phase === 'Failed' ? '`helm history` gives the cause.' : '',
  };
}

/** Each run is a pod on the host. Those that have succeeded are of no more use, and make room. */
async function assertRoom(runs: HelmRuns): Promise<void> {
  const all = await runs.list();
  const done = all.filter(
    ({ state, addon }) => state === 'succeeded' && !addon,
  );
  if (all.length - done.length >= MAX_HELM_RUNS) {
    throw new ConflictError(
      `The cluster has ${MAX_HELM_RUNS} Helm runs that are under way or failed in the last hour. Try again later.`,
    );
  }
  await Promise.all(done.slice(MAX_HELM_RUNS).map(run => runs.remove(run)));
}

function describeTask({ release, install }: HelmTask): Change {
  const subject = `the release ${release.namespace}/${release.name}`;
  return install
    ? {
        reason: 'ReleaseRequested',
        did: `began to install the chart ${install.chart} as ${subject}`,
      }
    : { reason: 'UninstallRequested', did: `began to uninstall ${subject}` };
}

/** Helm releases that a cluster's people install, from the repositories that config allows. */
export class ReleaseService {
  constructor(private readonly access: TenantAccess) {}

  async list(
    caller: Caller,
    name: string,
    query: ServiceQuery,
  ): Promise<Page<Release>> {
    const cut = pager(RELEASES, query);
    return this.access.inside(caller, name, 'inspect', async inside => {
      if (query.namespace) {
        inside.standing.assertSees(query.namespace);
      }
      const runs = this.runsOf(inside);
      const latestRuns = new Map(
        (await runs.list()).map(run => [keyOf(run.release), run]),
      );
      const stored = new Map(
        (
          await storedReleases(inside.client, { namespace: query.namespace })
        ).map(release => [keyOf(release), release]),
      );
      const releases: Release[] = [];
      for (const key of new Set([...latestRuns.keys(), ...stored.keys()])) {
        const release = await describe(
          runs,
          latestRuns.get(key),
          stored.get(key),
        );
        releases.push(
          ...(release &&
          (query.namespace ?? release.namespace) === release.namespace
            ? [release]
            : []),
        );
      }
      return cut(
        releases.filter(({ namespace }) => inside.standing.sees(namespace)),
      );
    });
  }

  async get(caller: Caller, name: string, path: unknown): Promise<Release> {
    const release = parseInput(releaseNameSchema, path, 'release');
    return this.access.inside(caller, name, 'inspect', inside => {
      inside.standing.assertSees(release.namespace);
      return this.read(inside, release);
    });
  }

  async install(
    caller: Caller,
    name: string,
    path: unknown,
    { body, dryRun }: { body: unknown; dryRun?: boolean },
  ): Promise<Release> {
    const release = parseInput(releaseNameSchema, path, 'release');
    const {
      repository,
      values = {},
      timeout = '',
      ...chart
    } = parseInput(releaseRequestSchema, body, 'release');
    const install = {
      ...chart,
      repository: this.repository(repository),
      values: [values],
    };
    const timeoutSeconds =
      parseDurationSeconds(timeout) ?? DEFAULT_HELM_SECONDS;
    return this.access.inside(caller, name, 'deploy', async inside => {
      const scope = inside.standing.scopeToDeploy([release.namespace]);
      const task = {
        release,
        install: { ...install, inExistingNamespace: scope.role !== 'admin' },
        timeoutSeconds,
      };
      await this.start(caller, inside, { task, scope, dryRun });
      return {
        ...release,
        chart: chart.chart,
        version: chart.version,
        phase: 'Installing',
        message: '',
      };
    });
  }

  async uninstall(
    caller: Caller,
    name: string,
    path: unknown,
  ): Promise<Release> {
    const release = parseInput(releaseNameSchema, path, 'release');
    return this.access.inside(caller, name, 'deploy', async inside => {
      const scope = inside.standing.scopeToDeploy([release.namespace]);
      const existing = await this.read(inside, release);
      const task = { release, timeoutSeconds: DEFAULT_HELM_SECONDS };
      await this.start(caller, inside, { task, scope });
      return { ...existing, phase: 'Uninstalling', message: '' };
    });
  }

  private runsOf(inside: TenantSession): HelmRuns {
    return new HelmRuns(
      inside.host.client,
      inside,
      inside.plan(),
      this.access.settings.helm.image,
    );
  }

  private repository(nameOrUrl: string): ChartRepository {
    const offered = Object.entries(this.access.settings.helm.repositories);
    const found = offered.find(
      ([name, { url }]) =>
        name === nameOrUrl || url === nameOrUrl.replace(/\/$/, ''),
    );
    if (!found) {
      throw new InputError(
        `Invalid release. repository: is not on offer (on offer: ${
          offered.map(([name]) => name).join(', ') || 'none'
        })`,
      );
    }
    return found[1];
  }

  private async read(
    inside: TenantSession,
    release: ReleaseName,
  ): Promise<Release> {
    const runs = this.runsOf(inside);
    // The run first: if it has succeeded, what it stored is there to be read.
    const run = await runs.find(release);
    const found = await describe(
      runs,
      run,
      (
        await storedReleases(inside.client, release)
      )[0],
    );
    if (!found) {
      throw new NotFoundError(
        `The cluster has no release ${release.namespace}/${release.name}`,
      );
    }
    return found;
  }

  /** Asking again for the run that is under way is no error. */
  private async start(
    caller: Caller,
    inside: TenantSession,
    { task, scope, dryRun }: { task: HelmTask; scope: Scope; dryRun?: boolean },
  ): Promise<void> {
    const { release } = task;
    const subject = `The release ${release.namespace}/${release.name}`;
    if (
      inside
        .plan()
        .addons.some(addon => addon.helm && keyOf(addon) === keyOf(release))
    ) {
      throw new ConflictError(
        `${subject} belongs to an add-on. Change the cluster's addons instead.`,
      );
    }
    const runs = this.runsOf(inside);
    const latest = await runs.find(release);
    if (latest?.state !== 'running') {
      await assertRoom(runs);
    }
    if (latest?.state !== 'running' && dryRun) {
      return;
    }
    const started =
      latest?.state === 'running'
        ? undefined
        : await runs.start(
            task,
            life =>
              grantToCaller(inside, { scope, purpose: 'deploy' }, life).catch(
                error => {
                  throw blameWebhook(error);
                },
              ),
            latest,
          );
    if (started) {
      await noteChange(caller, inside, describeTask(task));
    }
    const run =
      started ??
      (latest?.state === 'running' ? latest : await runs.find(release));
    if (run?.taskHash !== hashOf(task)) {
      throw new ConflictError(
        `${subject} is being changed by another request. Try again when that has ended.`,
      );
    }
  }
}
