import { ConflictError } from '@backstage/errors';
import {
  invalidField,
  Page,
  parseDurationSeconds,
  parseInput,
  Release,
  releaseNameSchema,
  releaseRequestSchema,
  ServiceQuery,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { Caller } from '../../../api/authorization/Caller';
import { noteChange } from '../../../api/noteChange';
import { fieldsOf, Listing, pager } from '../../../api/paginate';
import type { TenantAccess, TenantSession } from '../../../api/TenantAccess';
import type { ChartRepository } from '../../../config/fields';
import type { Change } from '../../../hosts/changeEvents';
import type { Scope } from '../../../model/accessRules';
import { hashOf } from '../../../util/json';
import { MAX_HELM_RUNS } from '../../controlplane';
import { grantToDeploy } from '../deployGrant';
import { DEFAULT_HELM_SECONDS, HelmTask } from './helmJob';
import { HelmRuns } from './HelmRuns';
import { listReleases, readRelease, releaseKey } from './readReleases';

const RELEASES: Listing<Release> = {
  key: releaseKey,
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

/** Limits a cluster's runs, because each is a pod on the host. Surplus runs that have succeeded are removed. */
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

/** Installs and lists the Helm releases of a cluster's users, from the repositories that the config allows. */
export class ReleaseService {
  constructor(private readonly access: TenantAccess) {}

  async list(
    caller: Caller,
    name: string,
    query: ServiceQuery,
  ): Promise<Page<Release>> {
    const pageOf = pager(RELEASES, query);
    return this.access.withTenant(caller, name, 'inspect', async session => {
      if (query.namespace) {
        session.rights.assertSees(query.namespace);
      }
      const releases = await listReleases(
        this.runsOf(session),
        session.client,
        query.namespace,
      );
      return pageOf(
        releases.filter(({ namespace }) => session.rights.sees(namespace)),
      );
    });
  }

  async get(caller: Caller, name: string, path: unknown): Promise<Release> {
    const release = parseInput(releaseNameSchema, path, 'release');
    return this.access.withTenant(caller, name, 'inspect', session => {
      session.rights.assertSees(release.namespace);
      return readRelease(this.runsOf(session), session.client, release);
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
    return this.access.withTenant(caller, name, 'deploy', async session => {
      const scope = session.rights.scopeToDeploy([release.namespace]);
      const task = {
        release,
        install: { ...install, inExistingNamespace: scope.role !== 'admin' },
        timeoutSeconds,
      };
      await this.start(caller, session, { task, scope, dryRun });
      const asked = { chart: chart.chart, version: chart.version };
      return { ...release, ...asked, phase: 'Installing', message: '' };
    });
  }

  async uninstall(
    caller: Caller,
    name: string,
    path: unknown,
  ): Promise<Release> {
    const release = parseInput(releaseNameSchema, path, 'release');
    return this.access.withTenant(caller, name, 'deploy', async session => {
      const scope = session.rights.scopeToDeploy([release.namespace]);
      const existing = await readRelease(
        this.runsOf(session),
        session.client,
        release,
      );
      const task = { release, timeoutSeconds: DEFAULT_HELM_SECONDS };
      await this.start(caller, session, { task, scope });
      return { ...existing, phase: 'Uninstalling', message: '' };
    });
  }

  private runsOf(session: TenantSession): HelmRuns {
    return new HelmRuns(
      session.host.client,
      session,
      session.plan(),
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
      const names = offered.map(([name]) => name).join(', ') || 'none';
      const rule = `is not on offer (on offer: ${names})`;
      throw invalidField('release', 'repository', rule);
    }
    return found[1];
  }

  /** Starts a run. A repeat of the request for the run that is under way succeeds. */
  private async start(
    caller: Caller,
    session: TenantSession,
    { task, scope, dryRun }: { task: HelmTask; scope: Scope; dryRun?: boolean },
  ): Promise<void> {
    const { release } = task;
    const subject = `The release ${release.namespace}/${release.name}`;
    const charts = session.plan().addons.filter(addon => addon.helm);
    if (charts.map(releaseKey).includes(releaseKey(release))) {
      throw new ConflictError(
        `${subject} belongs to an add-on. Change the cluster's addons instead.`,
      );
    }
    const runs = this.runsOf(session);
    let run = await runs.find(release);
    if (run?.state !== 'running') {
      await assertRoom(runs);
      if (dryRun) {
        return;
      }
      const started = await runs.start(
        task,
        life => grantToDeploy(session, scope, life),
        run,
      );
      if (started) {
        await noteChange(caller, session, describeTask(task));
      }
      run = started ?? (await runs.find(release));
    }
    if (run?.taskHash !== hashOf(task)) {
      throw new ConflictError(
        `${subject} is being changed by another request. Try again when that has ended.`,
      );
    }
  }
}
