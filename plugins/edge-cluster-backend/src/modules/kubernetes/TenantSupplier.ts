import type { AuthService, LoggerService } from '@backstage/backend-plugin-api';
import { ANNOTATION_KUBERNETES_AUTH_PROVIDER } from '@backstage/plugin-kubernetes-common';
import type {
  ClusterDetails,
  KubernetesClustersSupplier,
} from '@backstage/plugin-kubernetes-node';
import {
  EDGE_CLUSTER_PLUGIN_ID,
  type Cluster,
  type EdgeClusterApi,
  type RequestOptions,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { allPages } from '../shared/allPages';
import { errorMessage } from '../../util/errorMessage';
import { deadline, sleep } from '../../util/timing';
import { Semaphore } from '../../util/Semaphore';
import { ViewAccess, viewAccess } from './viewAccess';

/** The manual's page on security states these times. */
export const SUPPLIER_TIMES = {
  listMs: 5_000,
  checkMs: 60_000,
  /** How long a request waits for a fresh list or token, before it uses the cached one. */
  maxWaitMs: 5_000,
};
const CALL_MS = 50_000;

interface Sources {
  api: EdgeClusterApi;
  auth: AuthService;
  logger: LoggerService;
  configured: KubernetesClustersSupplier;
}

interface Known<Value> {
  value?: Value;
  /** When the last attempt ended. Infinity while one is under way. */
  triedAt: number;
  waiting?: Promise<void>;
}

function isServing({ sleeping, status }: Cluster): boolean {
  return Boolean(
    status.endpoint &&
      status.apiFirstUpAt &&
      !sleeping &&
      status.phase !== 'Deleting',
  );
}

function isReady({ status }: Cluster): boolean {
  return status.phase === 'Ready';
}

/** Gives Backstage's Kubernetes plugin its configured clusters, and every tenant with a `view` token. */
export class TenantSupplier implements KubernetesClustersSupplier {
  private readonly fleet: Known<Cluster[]> = { triedAt: 0 };
  /** By cluster id. */
  private access = new Map<string, Known<ViewAccess>>();
  private readonly turns = new Semaphore(8, 10_000);

  constructor(
    private readonly sources: Sources,
    private readonly times: typeof SUPPLIER_TIMES = SUPPLIER_TIMES,
  ) {}

  async getClusters(
    options: Parameters<KubernetesClustersSupplier['getClusters']>[0],
  ): Promise<ClusterDetails[]> {
    const [configured, fleet] = await Promise.all([
      this.sources.configured.getClusters(options),
      this.listFleet(),
    ]);
    const taken = new Set(configured.map(({ name }) => name));
    const tenants = await Promise.all(
      fleet
        .filter(cluster => isServing(cluster) && !taken.has(cluster.name))
        // Ready clusters go first, because a cluster that hangs holds its place in the semaphore for long.
        .sort((a, b) => Number(isReady(b)) - Number(isReady(a)))
        .map(cluster => this.detailsOf(cluster)),
    );
    return [...configured, ...tenants.flat()];
  }

  private async listFleet(): Promise<Cluster[]> {
    const { api } = this.sources;
    await this.refresh(
      this.fleet,
      this.times.listMs,
      'list of clusters',
      async options => {
        const pages = await allPages(query => api.listClusters(query, options));
        const fleet = pages.flatMap(({ items }) => items);
        this.access = new Map(
          fleet.map(({ id }) => [id, this.access.get(id) ?? { triedAt: 0 }]),
        );
        return fleet;
      },
    );
    return this.fleet.value ?? [];
  }

  private async detailsOf(cluster: Cluster): Promise<ClusterDetails[]> {
    const { name, id, status } = cluster;
    const known = this.access.get(id) ?? { triedAt: 0 };
    await this.refresh(
      known,
      this.times.checkMs,
      `token for ${name}`,
      async options => {
        const endTurn = await this.turns.take(options.signal);
        return viewAccess(this.sources.api, name, known.value, options).finally(
          endTurn,
        );
      },
    );
    if (!known.value || known.value.expiresAt <= Date.now()) {
      return [];
    }
    return [
      {
        name,
        url: String(status.endpoint),
        caData: known.value.caData,
        // A tenant has no metrics server unless its team installs one.
        skipMetricsLookup: true,
        authMetadata: {
          [ANNOTATION_KUBERNETES_AUTH_PROVIDER]: 'serviceAccount',
          serviceAccountToken: known.value.token,
        },
      },
    ];
  }

  /** A failed refresh keeps the last value, and is retried no sooner than a successful one would be repeated. */
  private async refresh<Value>(
    known: Known<Value>,
    everyMs: number,
    subject: string,
    read: (options: RequestOptions & { signal: AbortSignal }) => Promise<Value>,
  ): Promise<void> {
    const { auth, logger } = this.sources;
    const update = async (): Promise<void> => {
      known.triedAt = Infinity;
      try {
        const { token } = await auth.getPluginRequestToken({
          onBehalfOf: await auth.getOwnServiceCredentials(),
          targetPluginId: EDGE_CLUSTER_PLUGIN_ID,
        });
        const signal = deadline(CALL_MS, 'it did not answer in time');
        known.value = await read({ token, signal });
      } catch (error) {
        logger.warn(`Edge Cluster gave no ${subject}: ${errorMessage(error)}`);
      }
      known.triedAt = Date.now();
    };
    if (Date.now() - known.triedAt >= everyMs) {
      known.waiting = Promise.race([update(), sleep(this.times.maxWaitMs)]);
    }
    await known.waiting;
  }
}
