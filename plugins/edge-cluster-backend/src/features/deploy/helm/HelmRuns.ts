import { randomBytes } from 'node:crypto';
import type { ReleaseName } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { V1Job, V1Pod, V1Secret } from '@kubernetes/client-node';
import { MIN_TOKEN_SECONDS } from '../../../config/readSettings';
import { inHostAddress } from '../../../distributions/common/apiService';
import type { ClusterPlan } from '../../../distributions/Distribution';
import { despiteQuotaRace } from '../../../kube/despiteQuotaRace';
import { ignoreStatus } from '../../../kube/KubeApiError';
import type { KubeClient } from '../../../kube/KubeClient';
import { kubeconfigText } from '../../../kube/kubeconfigText';
import {
  hasCondition,
  Kinds,
  manifest,
  ownerReference,
  Stored,
} from '../../../kube/objects';
import { Files, secretFiles, secretManifest } from '../../../kube/secrets';
import { ADMIN } from '../../../model/accessRules';
import { API_GROUP } from '../../../model/EdgeCluster';
import type { Tenant } from '../../../tenant/TenantConnections';
import { httpsUrl } from '../../../util/addresses';
import { hashOf, parseJson } from '../../../util/json';
import { redact } from '../../../util/redact';
import { IssuedGrant, issueGrant } from '../../access';
import {
  credentialsSecretName,
  HELM_LABELS,
  helmJobSpec,
  HelmTask,
  START_UP_SECONDS,
  valuesFile,
} from './helmJob';
import { storedReleases } from './storedReleases';

const ORPHANED_AFTER_MS = 30_000;
const RUN_ANNOTATION = `${API_GROUP}/helm-run`;

/** What a Job records about its task. It holds no values. */
interface RunNote {
  release: ReleaseName;
  taskHash: string;
  secretName: string;
  chart?: string;
  version?: string;
  addon?: string;
}

/** The latest run of Helm for a release. Without `chart`, it is an uninstall. */
export interface HelmRun extends RunNote {
  state: 'running' | 'succeeded' | 'failed';
  job: Stored<V1Job>;
}

type GrantSource = (lifeSeconds: number) => Promise<IssuedGrant>;

function toRun(job: Stored<V1Job>): HelmRun {
  const note = JSON.parse(
    job.metadata.annotations?.[RUN_ANNOTATION] ?? '{}',
  ) as RunNote;
  const unfinished = hasCondition(job, 'Failed') ? 'failed' : 'running';
  return {
    ...note,
    job,
    state: hasCondition(job, 'Complete') ? 'succeeded' : unfinished,
  };
}

function jobName({ namespace, name }: ReleaseName): string {
  return `helm-${hashOf([namespace, name])}`;
}

/** Runs Helm for one cluster as Jobs on its host, because a chart is code that must not run in Backstage, and the cluster may have no node. */
export class HelmRuns {
  constructor(
    private readonly host: KubeClient,
    readonly tenant: Pick<Tenant, 'client' | 'serverCa'>,
    private readonly plan: ClusterPlan,
    private readonly image: string,
  ) {}

  async find(release: ReleaseName): Promise<HelmRun | undefined> {
    const job = await this.host.get<Stored<V1Job>>(Kinds.Job, {
      name: jobName(release),
      namespace: this.plan.namespace,
    });
    const run = job && toRun(job);
    return run && (await this.isOrphaned(run))
      ? { ...run, state: 'failed' }
      : run;
  }

  async list(): Promise<HelmRun[]> {
    const labelSelector = 'app.kubernetes.io/component=helm';
    const options = { namespace: this.plan.namespace, labelSelector };
    return (await this.host.list<Stored<V1Job>>(Kinds.Job, options)).map(toRun);
  }

  /** Deletes the run's Job, and with it the pod and the Secrets. */
  async remove({ job }: HelmRun): Promise<void> {
    await ignoreStatus(409, this.host.delete(Kinds.Job, job.metadata));
  }

  /** Starts a run with an admin's token that no person holds. */
  startForAddon(
    task: HelmTask,
    finished?: HelmRun,
  ): Promise<HelmRun | undefined> {
    const holder = { ref: 'edge-cluster' };
    const terms = { holder, scope: ADMIN, purpose: 'addon' } as const;
    const grant: GrantSource = lifeSeconds =>
      issueGrant(this.tenant.client.unrefused(), terms, lifeSeconds);
    return this.start(task, grant, finished);
  }

  /** Starts a run in place of a finished one. Undefined if another run has begun meanwhile. */
  async start(
    task: HelmTask,
    grant: GrantSource,
    finished?: HelmRun,
  ): Promise<HelmRun | undefined> {
    const { release, install } = task;
    const credentials = await this.repositoryCredentials(task);
    const files = await this.filesFor(task, grant);
    // With --create-namespace Helm writes to the namespace even if it exists, and a tenant's webhook may refuse that.
    const target = { name: release.namespace };
    const inExistingNamespace =
      install?.inExistingNamespace ||
      Boolean(await this.tenant.client.get(Kinds.Namespace, target));
    if (finished) {
      await this.clearInterrupted(finished);
      await this.remove(finished);
    }
    const name = jobName(release);
    const secretName = `${name}-${randomBytes(4).toString('hex')}`;
    const note: RunNote = {
      release,
      taskHash: hashOf(task),
      secretName,
      chart: install?.chart,
      version: install?.version,
      addon: install?.addon,
    };
    const metadata = {
      name,
      namespace: this.plan.namespace,
      labels: HELM_LABELS,
    };
    const spec = helmJobSpec(
      this.plan,
      this.image,
      { ...task, install: install && { ...install, inExistingNamespace } },
      secretName,
    );
    const annotations = { [RUN_ANNOTATION]: JSON.stringify(note) };
    const job = await ignoreStatus(
      409,
      despiteQuotaRace(() =>
        this.host.create<Stored<V1Job>>(
          manifest(Kinds.Job, { ...metadata, annotations }, { spec }),
        ),
      ),
    );
    if (job) {
      // The Secrets are made after the Job, so that it owns them and none is ever left behind.
      const owned = {
        ...metadata,
        ownerReferences: [ownerReference(Kinds.Job, job)],
      };
      const secrets = [secretManifest({ ...owned, name: secretName }, files)];
      if (credentials) {
        const login = { ...owned, name: credentialsSecretName(secretName) };
        secrets.unshift(secretManifest(login, credentials));
      }
      await Promise.all(
        secrets.map(secret => despiteQuotaRace(() => this.host.create(secret))),
      ).catch(async error => {
        await this.remove(toRun(job));
        throw error;
      });
    }
    return job && toRun(job);
  }

  /** Why a run failed or cannot start, with its values hidden. Empty if nothing is wrong. */
  async explain(run: HelmRun): Promise<string> {
    const { namespace } = this.plan;
    const labelSelector = `batch.kubernetes.io/controller-uid=${run.job.metadata.uid}`;
    const [pod] = await this.host.list<Stored<V1Pod>>(Kinds.Pod, {
      namespace,
      labelSelector,
    });
    const states = [
      ...(pod?.status?.initContainerStatuses ?? []),
      ...(pod?.status?.containerStatuses ?? []),
    ].map(({ state }) => state);
    const exit = states.find(state => state?.terminated?.exitCode)?.terminated;
    if (!exit) {
      const causes = [
        ...states.map(state => state?.waiting),
        ...(pod?.status?.conditions ?? []).filter(
          ({ type }) => type === 'PodScheduled',
        ),
        ...(run.job.status?.conditions ?? []),
      ];
      return causes.find(cause => cause?.message)?.message?.slice(0, 400) ?? '';
    }
    const secret = await this.secretOf(run);
    // A termination message is only the log's end. Without the start of the error it may begin inside a value, which `redact` could not recognise.
    const start = secret ? exit.message?.search(/^Error: /m) ?? -1 : -1;
    if (start < 0) {
      return `Helm ended with code ${exit.exitCode} (${exit.reason}). See the log of the pod ${namespace}/${pod.metadata.name} on the host.`;
    }
    const values = Object.values(secretFiles(secret)).map(parseJson);
    return redact(String(exit.message).slice(start + 'Error: '.length), values)
      .replace(/\s+/g, ' ')
      .trim()
      .slice(0, 600);
  }

  /** A backend that stopped between making a Job and its Secret has left a pod that can never start. */
  private async isOrphaned(run: HelmRun): Promise<boolean> {
    const ageMs = Date.now() - Date.parse(run.job.metadata.creationTimestamp);
    return (
      run.state === 'running' &&
      ageMs > ORPHANED_AFTER_MS &&
      !(await this.secretOf(run))
    );
  }

  private secretOf({
    secretName,
  }: HelmRun): Promise<Stored<V1Secret> | undefined> {
    const name = { name: secretName, namespace: this.plan.namespace };
    return this.host.get<Stored<V1Secret>>(Kinds.Secret, name);
  }

  private async repositoryCredentials({
    install,
  }: HelmTask): Promise<Files | undefined> {
    const name = install?.repository.credentialsSecret;
    if (!name) {
      return undefined;
    }
    const { namespace } = this.plan.host;
    const { username, password } = secretFiles(
      await this.host.get<Stored<V1Secret>>(Kinds.Secret, { name, namespace }),
    );
    if (!username || !password) {
      throw new Error(
        `the host needs a Secret ${namespace}/${name} with the repository's username and password`,
      );
    }
    return { username, password };
  }

  private async filesFor(
    { install, timeoutSeconds }: HelmTask,
    grant: GrantSource,
  ): Promise<Files> {
    const { token } = await grant(
      Math.max(MIN_TOKEN_SECONDS, timeoutSeconds + START_UP_SECONDS),
    );
    const kubeconfig = kubeconfigText({
      server: httpsUrl(inHostAddress(this.plan)),
      ca: { pem: this.tenant.serverCa },
      user: { token },
    });
    const values = (install?.values ?? []).map((each, index) => [
      valuesFile(index),
      JSON.stringify(each),
    ]);
    return { kubeconfig, ...Object.fromEntries(values) };
  }

  /** A run that was killed leaves its revision pending, and Helm then refuses every later one. */
  private async clearInterrupted({ release, state }: HelmRun): Promise<void> {
    const [stored] =
      state === 'failed'
        ? await storedReleases(this.tenant.client, release)
        : [];
    if (stored?.status?.startsWith('pending-')) {
      await this.tenant.client
        .unrefused()
        .delete(Kinds.Secret, stored.secret.metadata);
    }
  }
}
