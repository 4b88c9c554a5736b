import { ResponseError } from '@backstage/errors';
import {
  clusterRequestSchema,
  clusterSchema,
  manifestsRequestSchema,
  parseDurationSeconds,
  parseInput,
  releaseRequestSchema,
  type AppliedManifests,
  type Backup,
  type Cluster,
  type ClusterPage,
  type ClusterPatch,
  type ClusterPermissions,
  type ClusterQuery,
  type ClusterRequest,
  type ClusterStatus,
  type CreateOptions,
  type DeleteOptions,
  type EdgeClusterApi,
  type IssuedKubeconfig,
  type KubeconfigRequest,
  type Loss,
  type ManifestsRequest,
  type MoveRequest,
  type Operation,
  type Options,
  type Release,
  type ReleaseName,
  type ReleaseRequest,
  type RestoreOptions,
  type RestoreRequest,
  type Revocation,
  type WriteOptions,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';

const PAGE_SIZE = 2;

type OperationFields = Pick<Operation, 'type' | 'backupId' | 'host'>;

export async function refuse(
  status: number,
  name: string,
  message: string,
  fields: object = {},
): Promise<never> {
  const body = {
    error: { name, message },
    response: { statusCode: status },
    ...fields,
  };
  throw await ResponseError.fromResponse(Response.json(body, { status }));
}

function mergePatch(target: unknown, patch: unknown): unknown {
  if (typeof patch !== 'object' || patch === null) {
    return patch;
  }
  const merged = new Map(Object.entries(target ?? {}));
  for (const [key, value] of Object.entries(patch)) {
    merged.set(key, mergePatch(merged.get(key), value));
  }
  return Object.fromEntries([...merged].filter(([, value]) => value !== null));
}

function resolveTtl<Fields extends Pick<ClusterPatch, 'ttl'>>({
  ttl,
  ...fields
}: Fields): object {
  if (!ttl) {
    return fields;
  }
  const end = Date.now() + Number(parseDurationSeconds(ttl)) * 1000;
  return { ...fields, expiresAt: new Date(end).toISOString() };
}

function withSafetyBackup(
  cluster: Cluster,
  options?: { skipBackup?: boolean },
): Cluster {
  const planned = !options?.skipBackup;
  const message = planned ? 'A backup is taken first' : 'No backup is taken';
  return { ...cluster, safetyBackup: { planned, message } };
}

function unused(): Promise<never> {
  return refuse(501, 'NotImplementedError', 'Modules do not use this route');
}

/** The REST API in memory, where a test plays the controller and injects faults. */
export class MemoryApi implements EdgeClusterApi {
  readonly clusters = new Map<string, Cluster>();
  readonly releases = new Map<string, Release>();
  readonly backups = new Map<string, Backup>();
  readonly kubeconfigs = new Map<string, IssuedKubeconfig>();
  /** The kubeconfigs that the caller may get. */
  roles: ClusterPermissions['kubeconfigs'] = [{ role: 'admin' }];
  /** What any manifests are said to hold. */
  objects: AppliedManifests['objects'] = [];
  /** What any update or move is said to lose. */
  losses: Loss[] = [];
  unavailableHosts: string[] = [];
  readonly #idByKey = new Map<string | undefined, string>();
  #made = 0;

  listNodes = unused;
  listPods = unused;
  listServices = unused;
  listEvents = unused;
  getOidcKubeconfig = unused;
  listKubeconfigs = unused;
  revokeAllKubeconfigs = unused;
  createJoinToken = unused;
  listJoinTokens = unused;
  revokeJoinToken = unused;
  retireNode = unused;
  listReleases = unused;
  uninstallRelease = unused;
  listBackups = unused;
  listDeletedClusters = unused;
  listCredentials = unused;
  revokeCredentials = unused;
  deleteBackup = unused;
  getFleet = unused;
  checkHost = unused;
  countNodes = unused;
  getCapacity = unused;
  getNode = unused;
  getPod = unused;

  readLog(): AsyncIterable<string> {
    return { [Symbol.asyncIterator]: () => ({ next: unused }) };
  }

  setStatus(name: string, status: Partial<ClusterStatus>): void {
    const cluster = this.clusters.get(name);
    if (cluster) {
      const observedGeneration = cluster.generation;
      this.clusters.set(name, {
        ...cluster,
        status: { ...cluster.status, observedGeneration, ...status },
      });
    }
  }

  setReleases(change: Partial<Release>): void {
    for (const [key, release] of this.releases) {
      this.releases.set(key, { ...release, ...change });
    }
  }

  setBackups(change: Partial<Backup>): void {
    for (const [id, backup] of this.backups) {
      this.backups.set(id, { ...backup, ...change });
    }
  }

  /** A move that completes takes the cluster to its new host, where generations start again. */
  setOperation(name: string, change: Partial<Operation>): void {
    const cluster = this.clusters.get(name);
    if (!cluster?.status.operation) {
      throw new Error(`Cluster ${name} has no operation`);
    }
    const operation = { ...cluster.status.operation, ...change };
    if (operation.host && change.phase === 'Completed') {
      this.#store({ ...cluster, host: operation.host, generation: 1 });
    }
    this.setStatus(name, { operation });
  }

  async getOptions(): Promise<Options> {
    return {
      hosts: ['default', 'locked'].map(name => ({
        name,
        default: name === 'default',
        exposure: { type: 'LoadBalancer' },
        workerPods: {
          allowedOwners: name === 'default' ? ['group:default/platform'] : [],
        },
      })),
      versions: [],
      profiles: [],
      addons: [],
      chartRepositories: [],
      backups: true,
      limits: {
        defaultJoinTokenTtl: '1h',
        maxJoinTokenTtl: '1d',
        maxWorkers: 3,
        maxStorageSize: '8Gi',
        defaultKubeconfigTtl: '8h',
        maxKubeconfigTtl: '1d',
      },
    };
  }

  async listClusters(query?: ClusterQuery): Promise<ClusterPage> {
    const { unavailableHosts } = this;
    const all = [...this.clusters.values()].filter(
      cluster => !unavailableHosts.includes(cluster.host),
    );
    const end = Number(query?.cursor ?? 0) + PAGE_SIZE;
    return {
      items: all.slice(end - PAGE_SIZE, end),
      totalItems: all.length,
      pageInfo: end < all.length ? { nextCursor: String(end) } : {},
      unavailableHosts,
    };
  }

  async createCluster(
    request: ClusterRequest,
    options: CreateOptions = {},
  ): Promise<Cluster> {
    const existing = this.clusters.get(request.name);
    if (existing) {
      return this.#idByKey.get(options.idempotencyKey) === existing.id
        ? existing
        : refuse(409, 'ConflictError', `${request.name} is taken`);
    }
    const id = `id${++this.#made}`;
    const cluster = clusterSchema.parse({
      host: 'default',
      distribution: 'k3s',
      version: 'v1',
      profile: 'default',
      servers: 1,
      workers: { count: 0 },
      storage: { size: '2Gi' },
      exposure: { type: 'LoadBalancer' },
      network: { podCidr: '10.52.0.0/16', serviceCidr: '10.53.0.0/16' },
      sleeping: false,
      deletionProtection: false,
      ...resolveTtl(parseInput(clusterRequestSchema, request, 'cluster')),
      id,
      entityRef: `resource:default/${request.name}`,
      createdAt: new Date().toISOString(),
      generation: 1,
      etag: `"${id}"`,
      status: {
        phase: 'Provisioning',
        message: '',
        observedGeneration: 0,
        namespace: `ec-${id}`,
        conditions: [],
        operation:
          request.fromBackup && this.#newOperation({ type: 'Restore' }),
      },
    });
    this.#idByKey.set(options.idempotencyKey, id);
    return this.#store(cluster, options);
  }

  async getCluster(name: string): Promise<Cluster> {
    return this.#find(name);
  }

  async updateCluster(
    name: string,
    patch: ClusterPatch,
    options?: WriteOptions,
  ): Promise<Cluster> {
    const old = await this.#find(name);
    await this.#expectNoLoss(options);
    const merged = clusterSchema
      .strict()
      .parse(mergePatch(old, resolveTtl(patch)));
    return this.#store({ ...merged, generation: old.generation + 1 }, options);
  }

  async deleteCluster(name: string, options?: DeleteOptions): Promise<Cluster> {
    const old = await this.#find(name, options?.id);
    const status = { ...old.status, phase: 'Deleting' as const };
    return withSafetyBackup(this.#store({ ...old, status }, options), options);
  }

  async getPermissions(name: string): Promise<ClusterPermissions> {
    await this.#find(name);
    return { kubeconfigs: this.roles } as ClusterPermissions;
  }

  async createKubeconfig(
    name: string,
    { role = 'admin', namespaces, ttl = '8h' }: KubeconfigRequest = {},
  ): Promise<IssuedKubeconfig> {
    await this.#expectAwake(name);
    const id = `grant${++this.#made}`;
    const end = Date.now() + Number(parseDurationSeconds(ttl)) * 1000;
    const issued = {
      id,
      issuedTo: 'user:default/mock',
      role,
      namespaces,
      createdAt: new Date().toISOString(),
      expiresAt: new Date(end).toISOString(),
      kubeconfig: `token: secret-of-${id}\n`,
    };
    this.kubeconfigs.set(id, issued);
    return issued;
  }

  async revokeKubeconfig(_name: string, id: string): Promise<Revocation> {
    this.kubeconfigs.delete(id);
    return { pending: false };
  }

  async applyManifests(
    name: string,
    request: ManifestsRequest,
    _options?: WriteOptions,
  ): Promise<AppliedManifests> {
    await this.#expectAwake(name);
    parseInput(manifestsRequestSchema, request, 'manifests');
    const { objects } = this;
    return { ready: objects.every(({ state }) => state === 'Ready'), objects };
  }

  async installRelease(
    name: string,
    target: ReleaseName,
    request: ReleaseRequest,
    options?: WriteOptions,
  ): Promise<Release> {
    await this.#expectAwake(name);
    const { chart, version } = parseInput(
      releaseRequestSchema,
      request,
      'release',
    );
    const release: Release = {
      ...target,
      chart,
      version,
      phase: 'Installing',
      message: '',
    };
    if (!options?.dryRun) {
      this.releases.set(`${name}/${target.namespace}/${target.name}`, release);
    }
    return release;
  }

  async getRelease(name: string, target: ReleaseName): Promise<Release> {
    return (
      this.releases.get(`${name}/${target.namespace}/${target.name}`) ??
      refuse(404, 'NotFoundError', `There is no release ${target.name}`)
    );
  }

  async createBackup(
    name: string,
    options: CreateOptions = {},
  ): Promise<Backup> {
    await this.#expectAwake(name);
    const { id, owner, distribution, version } = await this.#find(name);
    const earlier = this.backups.get(
      this.#idByKey.get(`backup/${options.idempotencyKey}`) ?? '',
    );
    const backup: Backup = earlier ?? {
      id: `3f2a9c81d4e7-20270131030000-${String(++this.#made).padStart(
        6,
        '0',
      )}`,
      cluster: name,
      clusterId: id,
      owner,
      phase: 'Running',
      message: '',
      reason: 'OnDemand',
      createdAt: new Date().toISOString(),
      distribution,
      version,
    };
    if (!options.dryRun) {
      this.#idByKey.set(`backup/${options.idempotencyKey}`, backup.id);
      this.backups.set(backup.id, backup);
    }
    return backup;
  }

  async getBackup(id: string): Promise<Backup> {
    return (
      this.backups.get(id) ??
      refuse(404, 'NotFoundError', `There is no backup ${id}`)
    );
  }

  async restoreCluster(
    name: string,
    { backupId }: RestoreRequest,
    options?: RestoreOptions,
  ): Promise<Cluster> {
    await this.getBackup(backupId);
    return withSafetyBackup(
      await this.#begin(name, { type: 'Restore', backupId }, options),
      options,
    );
  }

  async moveCluster(
    name: string,
    { host }: MoveRequest,
    options?: CreateOptions,
  ): Promise<Cluster> {
    await this.#expectNoLoss(options);
    return this.#begin(name, { type: 'Move', host }, options);
  }

  #newOperation(fields: OperationFields): Operation {
    return {
      id: `op${++this.#made}`,
      phase: 'Running',
      message: 'Starting',
      startedAt: new Date(this.#made * 1000).toISOString(),
      ...fields,
    };
  }

  async #begin(
    name: string,
    fields: OperationFields,
    options: CreateOptions = {},
  ): Promise<Cluster> {
    await this.#expectAwake(name);
    const old = await this.#find(name);
    const key = `operation/${options.idempotencyKey}`;
    const last = old.status.operation;
    if (options.idempotencyKey && last && this.#idByKey.get(key) === last.id) {
      return old;
    }
    if (last?.phase === 'Running') {
      return refuse(409, 'ConflictError', `A ${last.type} is running`);
    }
    const operation = this.#newOperation(fields);
    this.#idByKey.set(key, operation.id);
    return this.#store(
      { ...old, status: { ...old.status, operation } },
      options,
    );
  }

  async #find(name: string, id?: string): Promise<Cluster> {
    const cluster = this.clusters.get(name);
    return cluster && cluster.id === (id ?? cluster.id)
      ? cluster
      : refuse(404, 'NotFoundError', `There is no cluster ${name}`);
  }

  async #expectNoLoss(options?: WriteOptions): Promise<void> {
    const { losses } = this;
    if (losses.length > 0 && !options?.acceptLoss) {
      await refuse(409, 'ConflictError', 'It would lose data', { losses });
    }
  }

  async #expectAwake(name: string): Promise<void> {
    if ((await this.#find(name)).sleeping) {
      await refuse(
        409,
        'ConflictError',
        `The cluster "${name}" is asleep. Set sleeping to false to wake it.`,
      );
    }
  }

  #store(cluster: Cluster, options?: WriteOptions): Cluster {
    if (!options?.dryRun) {
      this.clusters.set(cluster.name, cluster);
    }
    return cluster;
  }
}
