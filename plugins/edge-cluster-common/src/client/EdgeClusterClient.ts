import { InputError, ResponseError } from '@backstage/errors';
import {
  EDGE_CLUSTER_PLUGIN_ID,
  IDEMPOTENCY_KEY_HEADER,
  INITIATOR_HEADER,
} from '../constants';
import type { ClusterPermissions } from '../schemas/access';
import type {
  Backup,
  BackupQuery,
  DeletedCluster,
  MoveRequest,
  RestoreRequest,
} from '../schemas/backups';
import type { Cluster, ClusterPatch, ClusterRequest } from '../schemas/cluster';
import type {
  CredentialPage,
  CredentialQuery,
  Revocation,
  RevokedCredentials,
} from '../schemas/credentials';
import type {
  Capacity,
  LogQuery,
  NodeDetails,
  PodDetails,
  PodName,
} from '../schemas/details';
import type { Fleet, NodeCounts } from '../schemas/fleet';
import type { EventPage, EventQuery } from '../schemas/events';
import type {
  IssuedKubeconfig,
  KubeconfigGrant,
  KubeconfigRequest,
  OidcKubeconfig,
  RevokedKubeconfigs,
} from '../schemas/kubeconfig';
import type {
  ClusterPage,
  ClusterQuery,
  ListQuery,
  Page,
  PodQuery,
  ServiceQuery,
} from '../schemas/list';
import type {
  IssuedJoinToken,
  JoinToken,
  JoinTokenRequest,
  RetiredNode,
  RetireOptions,
} from '../schemas/devices';
import type { HostChecks } from '../schemas/hostChecks';
import type { AppliedManifests, ManifestsRequest } from '../schemas/manifests';
import type { Release, ReleaseName, ReleaseRequest } from '../schemas/releases';
import type { Options } from '../schemas/options';
import type { NodeRow, PodRow, ServiceRow } from '../schemas/rows';
import type {
  CreateOptions,
  DeleteOptions,
  EdgeClusterApi,
  RequestOptions,
  RestoreOptions,
  UpdateOptions,
  WriteOptions,
} from './EdgeClusterApi';

const TIMEOUT_MS = 45_000;
// Above the 90 s after which the backend ends its work in a cluster, so that a repeat never overlaps it.
const LONG_TIMEOUT_MS = 120_000;
// Above the ten minutes after which the backend ends a followed log.
const LOG_TIMEOUT_MS = 11 * 60_000;

/** @public */
export interface EdgeClusterClientOptions {
  discoveryApi: { getBaseUrl(pluginId: string): Promise<string> };
  fetchApi?: { fetch: typeof fetch };
}

interface Call extends CreateOptions, UpdateOptions {
  timeoutMs?: number;
  query?: Record<string, string | number | boolean | undefined>;
  body?: object;
}

function pathOf(...segments: string[]): string {
  // A URL reads these as another route.
  const bad = segments.find(segment => /^\.{0,2}$/.test(segment));
  if (bad !== undefined) {
    throw new InputError(`"${bad}" is not a name`);
  }
  return `/${segments.map(encodeURIComponent).join('/')}`;
}

function clusterPath(...segments: string[]): string {
  return pathOf('clusters', ...segments);
}

function releasePath(
  cluster: string,
  { namespace, name }: ReleaseName,
): string {
  return clusterPath(cluster, 'releases', namespace, name);
}

function definedEntries(
  record: Record<string, string | number | boolean | undefined>,
): Array<[string, string]> {
  return Object.entries(record).flatMap(([key, value]) =>
    value === undefined ? [] : [[key, String(value)]],
  );
}

/** The typed client of the REST API, for the browser and for Node. @public */
export class EdgeClusterClient implements EdgeClusterApi {
  readonly #apis: EdgeClusterClientOptions;

  constructor(apis: EdgeClusterClientOptions) {
    this.#apis = apis;
  }

  getOptions(options?: RequestOptions): Promise<Options> {
    return this.#send('GET', '/options', { ...options });
  }

  listClusters(
    query?: ClusterQuery,
    options?: RequestOptions,
  ): Promise<ClusterPage> {
    return this.#send('GET', '/clusters', { ...options, query });
  }

  createCluster(
    request: ClusterRequest,
    options?: CreateOptions,
  ): Promise<Cluster> {
    return this.#send('POST', '/clusters', { ...options, body: request });
  }

  getCluster(name: string, options?: RequestOptions): Promise<Cluster> {
    return this.#send('GET', clusterPath(name), { ...options });
  }

  updateCluster(
    name: string,
    patch: ClusterPatch,
    options?: UpdateOptions,
  ): Promise<Cluster> {
    return this.#send('PATCH', clusterPath(name), { ...options, body: patch });
  }

  deleteCluster(name: string, options?: DeleteOptions): Promise<Cluster> {
    return this.#send('DELETE', clusterPath(name), {
      ...options,
      query: { id: options?.id, skipBackup: options?.skipBackup },
    });
  }

  getPermissions(
    name: string,
    options?: RequestOptions,
  ): Promise<ClusterPermissions> {
    return this.#send('GET', clusterPath(name, 'permissions'), { ...options });
  }

  listEvents(
    name: string,
    query?: EventQuery,
    options?: RequestOptions,
  ): Promise<EventPage> {
    return this.#send('GET', clusterPath(name, 'events'), {
      ...options,
      query,
    });
  }

  listNodes(
    name: string,
    query?: ListQuery,
    options?: RequestOptions,
  ): Promise<Page<NodeRow>> {
    return this.#send('GET', clusterPath(name, 'nodes'), {
      ...options,
      query,
    });
  }

  listPods(
    name: string,
    query?: PodQuery,
    options?: RequestOptions,
  ): Promise<Page<PodRow>> {
    return this.#send('GET', clusterPath(name, 'pods'), {
      ...options,
      query,
    });
  }

  listServices(
    name: string,
    query?: ServiceQuery,
    options?: RequestOptions,
  ): Promise<Page<ServiceRow>> {
    return this.#send('GET', clusterPath(name, 'services'), {
      ...options,
      query,
    });
  }

  getFleet(options?: RequestOptions): Promise<Fleet> {
    return this.#send('GET', '/fleet', { ...options });
  }

  checkHost(host: string, options?: RequestOptions): Promise<HostChecks> {
    return this.#send('GET', `/hosts/${encodeURIComponent(host)}/checks`, {
      ...options,
    });
  }

  countNodes(
    clusters: string[],
    options?: RequestOptions,
  ): Promise<NodeCounts> {
    return this.#send('GET', '/node-counts', {
      ...options,
      query: { clusters: clusters.join() },
    });
  }

  getCapacity(name: string, options?: RequestOptions): Promise<Capacity> {
    return this.#send('GET', clusterPath(name, 'capacity'), { ...options });
  }

  getNode(
    name: string,
    node: string,
    options?: RequestOptions,
  ): Promise<NodeDetails> {
    return this.#send('GET', clusterPath(name, 'nodes', node), { ...options });
  }

  getPod(
    name: string,
    pod: PodName,
    options?: RequestOptions,
  ): Promise<PodDetails> {
    return this.#send(
      'GET',
      clusterPath(name, 'pods', pod.namespace, pod.name),
      { ...options },
    );
  }

  async *readLog(
    name: string,
    pod: PodName,
    query?: LogQuery,
    options?: RequestOptions,
  ): AsyncIterable<string> {
    const path = clusterPath(name, 'pods', pod.namespace, pod.name, 'logs');
    const response = await this.#fetch('GET', path, {
      ...options,
      query,
      timeoutMs: LOG_TIMEOUT_MS,
    });
    const reader = response.body?.getReader();
    const decoder = new TextDecoder();
    try {
      for (
        let read = await reader?.read();
        read && !read.done;
        read = await reader?.read()
      ) {
        yield decoder.decode(read.value, { stream: true });
      }
    } finally {
      await reader?.cancel().catch(() => {});
    }
  }

  createKubeconfig(
    name: string,
    request: KubeconfigRequest = {},
    options?: RequestOptions,
  ): Promise<IssuedKubeconfig> {
    return this.#send('POST', clusterPath(name, 'kubeconfigs'), {
      ...options,
      body: request,
    });
  }

  getOidcKubeconfig(
    name: string,
    options?: RequestOptions,
  ): Promise<OidcKubeconfig> {
    return this.#send('GET', clusterPath(name, 'oidc-kubeconfig'), {
      ...options,
    });
  }

  listKubeconfigs(
    name: string,
    query?: ListQuery,
    options?: RequestOptions,
  ): Promise<Page<KubeconfigGrant>> {
    return this.#send('GET', clusterPath(name, 'kubeconfigs'), {
      ...options,
      query,
    });
  }

  revokeKubeconfig(
    name: string,
    id: string,
    options?: RequestOptions,
  ): Promise<Revocation> {
    return this.#revoke(clusterPath(name, 'kubeconfigs', id), options);
  }

  revokeAllKubeconfigs(
    name: string,
    options?: RequestOptions,
  ): Promise<RevokedKubeconfigs> {
    return this.#send('DELETE', clusterPath(name, 'kubeconfigs'), {
      ...options,
    });
  }

  listCredentials(
    query: CredentialQuery,
    options?: RequestOptions,
  ): Promise<CredentialPage> {
    return this.#send('GET', '/credentials', {
      ...options,
      query,
      timeoutMs: LONG_TIMEOUT_MS,
    });
  }

  revokeCredentials(
    subject: string,
    options?: RequestOptions,
  ): Promise<RevokedCredentials> {
    return this.#send('DELETE', '/credentials', {
      ...options,
      query: { subject },
      timeoutMs: LONG_TIMEOUT_MS,
    });
  }

  createJoinToken(
    name: string,
    request: JoinTokenRequest = {},
    options?: Omit<WriteOptions, 'dryRun'>,
  ): Promise<IssuedJoinToken> {
    return this.#send('POST', clusterPath(name, 'join-tokens'), {
      ...options,
      body: request,
    });
  }

  listJoinTokens(
    name: string,
    query?: ListQuery,
    options?: RequestOptions,
  ): Promise<Page<JoinToken>> {
    return this.#send('GET', clusterPath(name, 'join-tokens'), {
      ...options,
      query,
    });
  }

  revokeJoinToken(
    name: string,
    id: string,
    options?: RequestOptions,
  ): Promise<Revocation> {
    return this.#revoke(clusterPath(name, 'join-tokens', id), options);
  }

  retireNode(
    name: string,
    node: string,
    query?: RetireOptions,
    options?: RequestOptions,
  ): Promise<RetiredNode> {
    return this.#send('DELETE', clusterPath(name, 'nodes', node), {
      ...options,
      query,
      timeoutMs: LONG_TIMEOUT_MS,
    });
  }

  createBackup(name: string, options?: CreateOptions): Promise<Backup> {
    return this.#send('POST', clusterPath(name, 'backups'), { ...options });
  }

  listBackups(
    query?: BackupQuery,
    options?: RequestOptions,
  ): Promise<Page<Backup>> {
    return this.#send('GET', '/backups', { ...options, query });
  }

  listDeletedClusters(
    query?: ListQuery,
    options?: RequestOptions,
  ): Promise<Page<DeletedCluster>> {
    return this.#send('GET', '/deleted-clusters', { ...options, query });
  }

  getBackup(id: string, options?: RequestOptions): Promise<Backup> {
    return this.#send('GET', pathOf('backups', id), { ...options });
  }

  deleteBackup(id: string, options?: RequestOptions): Promise<Backup> {
    return this.#send('DELETE', pathOf('backups', id), { ...options });
  }

  restoreCluster(
    name: string,
    request: RestoreRequest,
    options?: RestoreOptions,
  ): Promise<Cluster> {
    return this.#send('POST', clusterPath(name, 'restore'), {
      ...options,
      query: { skipBackup: options?.skipBackup },
      body: request,
    });
  }

  moveCluster(
    name: string,
    request: MoveRequest,
    options?: CreateOptions,
  ): Promise<Cluster> {
    return this.#send('POST', clusterPath(name, 'move'), {
      ...options,
      body: request,
    });
  }

  applyManifests(
    name: string,
    request: ManifestsRequest,
    options?: WriteOptions,
  ): Promise<AppliedManifests> {
    return this.#send('POST', clusterPath(name, 'manifests'), {
      ...options,
      timeoutMs: LONG_TIMEOUT_MS,
      body: request,
    });
  }

  listReleases(
    name: string,
    query?: ServiceQuery,
    options?: RequestOptions,
  ): Promise<Page<Release>> {
    return this.#send('GET', clusterPath(name, 'releases'), {
      ...options,
      query,
    });
  }

  getRelease(
    name: string,
    release: ReleaseName,
    options?: RequestOptions,
  ): Promise<Release> {
    return this.#send('GET', releasePath(name, release), { ...options });
  }

  installRelease(
    name: string,
    release: ReleaseName,
    request: ReleaseRequest,
    options?: WriteOptions,
  ): Promise<Release> {
    return this.#send('PUT', releasePath(name, release), {
      ...options,
      body: request,
    });
  }

  uninstallRelease(
    name: string,
    release: ReleaseName,
    options?: RequestOptions,
  ): Promise<Release> {
    return this.#send('DELETE', releasePath(name, release), { ...options });
  }

  async #send<Answer>(
    method: string,
    path: string,
    call: Call,
  ): Promise<Answer> {
    const response = await this.#fetch(method, path, call);
    return response.json();
  }

  /** A revocation that is done has no body. */
  async #revoke(path: string, options?: RequestOptions): Promise<Revocation> {
    const { status } = await this.#fetch('DELETE', path, { ...options });
    return { pending: status === 202 };
  }

  async #fetch(method: string, path: string, call: Call): Promise<Response> {
    const base = await this.#apis.discoveryApi.getBaseUrl(
      EDGE_CLUSTER_PLUGIN_ID,
    );
    const search = new URLSearchParams(
      definedEntries({
        ...call.query,
        dryRun: call.dryRun ? 'true' : undefined,
        acceptLoss: call.acceptLoss ? 'true' : undefined,
      }),
    ).toString();
    const timeout = AbortSignal.timeout(call.timeoutMs ?? TIMEOUT_MS);
    const send = this.#apis.fetchApi?.fetch ?? fetch;
    const response = await send(`${base}/v1${path}${search && `?${search}`}`, {
      method,
      headers: Object.fromEntries(
        definedEntries({
          Authorization: call.token && `Bearer ${call.token}`,
          'Content-Type': call.body && 'application/json',
          [IDEMPOTENCY_KEY_HEADER]: call.idempotencyKey,
          [INITIATOR_HEADER]: call.initiator,
          'If-Match': call.ifMatch,
        }),
      ),
      body: call.body && JSON.stringify(call.body),
      signal: call.signal ? AbortSignal.any([call.signal, timeout]) : timeout,
    });
    if (!response.ok) {
      throw await ResponseError.fromResponse(response);
    }
    return response;
  }
}
