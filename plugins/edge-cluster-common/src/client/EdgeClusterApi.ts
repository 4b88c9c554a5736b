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

/** @public */
export interface RequestOptions {
  /** A Backstage token. In the browser the fetch API adds it. */
  token?: string;
  signal?: AbortSignal;
  /** The subject of the service that started the task. Only for the scaffolder. */
  initiator?: string;
}

/** @public */
export interface WriteOptions extends RequestOptions {
  /** Check everything and answer as usual, but change nothing. */
  dryRun?: boolean;
  /** Go ahead although the request loses what {@link lossesOf} its refusal lists. */
  acceptLoss?: boolean;
}

/** @public */
export interface UpdateOptions extends WriteOptions {
  /** The `etag` of the cluster as it was read. If it has been changed since, the answer is 412. */
  ifMatch?: string;
}

/** @public */
export interface RestoreOptions extends CreateOptions {
  /** Take no backup of the data that is replaced. */
  skipBackup?: boolean;
}

/** @public */
export interface CreateOptions extends WriteOptions {
  /** Makes the call safe to repeat: with the same key, it gives what the first one began. */
  idempotencyKey?: string;
}

/** @public */
export interface DeleteOptions extends WriteOptions {
  /** Delete only if the cluster of that name has this id. Another one counts as not found. */
  id?: string;
  /** Take no last backup, also of a cluster whose deletion waits for one. */
  skipBackup?: boolean;
}

/**
 * The REST API. A refusal rejects with a `ResponseError`, whose `statusCode` is 400 for bad input,
 * 403 when forbidden, 404 for no such cluster, 409 for a name that is taken or a cluster whose API
 * is not up, and 503 for a host or tenant that cannot be reached. Its `cause.message` says why.
 * @public
 */
export interface EdgeClusterApi {
  getOptions(options?: RequestOptions): Promise<Options>;
  listClusters(
    query?: ClusterQuery,
    options?: RequestOptions,
  ): Promise<ClusterPage>;
  createCluster(
    request: ClusterRequest,
    options?: CreateOptions,
  ): Promise<Cluster>;
  getCluster(name: string, options?: RequestOptions): Promise<Cluster>;
  updateCluster(
    name: string,
    patch: ClusterPatch,
    options?: UpdateOptions,
  ): Promise<Cluster>;
  /** Starts the deletion. It is done once {@link EdgeClusterApi.getCluster} answers 404. */
  deleteCluster(name: string, options?: DeleteOptions): Promise<Cluster>;
  getPermissions(
    name: string,
    options?: RequestOptions,
  ): Promise<ClusterPermissions>;
  listEvents(
    name: string,
    query?: EventQuery,
    options?: RequestOptions,
  ): Promise<EventPage>;
  listNodes(
    name: string,
    query?: ListQuery,
    options?: RequestOptions,
  ): Promise<Page<NodeRow>>;
  listPods(
    name: string,
    query?: PodQuery,
    options?: RequestOptions,
  ): Promise<Page<PodRow>>;
  listServices(
    name: string,
    query?: ServiceQuery,
    options?: RequestOptions,
  ): Promise<Page<ServiceRow>>;
  getFleet(options?: RequestOptions): Promise<Fleet>;
  checkHost(host: string, options?: RequestOptions): Promise<HostChecks>;
  countNodes(clusters: string[], options?: RequestOptions): Promise<NodeCounts>;
  getCapacity(name: string, options?: RequestOptions): Promise<Capacity>;
  getNode(
    name: string,
    node: string,
    options?: RequestOptions,
  ): Promise<NodeDetails>;
  getPod(
    name: string,
    pod: PodName,
    options?: RequestOptions,
  ): Promise<PodDetails>;
  /** The text in pieces as it arrives, which need not end at line breaks. A followed log ends when its container does, or after some minutes. */
  readLog(
    name: string,
    pod: PodName,
    query?: LogQuery,
    options?: RequestOptions,
  ): AsyncIterable<string>;
  createKubeconfig(
    name: string,
    request?: KubeconfigRequest,
    options?: RequestOptions,
  ): Promise<IssuedKubeconfig>;
  getOidcKubeconfig(
    name: string,
    options?: RequestOptions,
  ): Promise<OidcKubeconfig>;
  /** Everyone's, for a caller who may change the cluster. Otherwise the caller's own. So too for revoking. */
  listKubeconfigs(
    name: string,
    query?: ListQuery,
    options?: RequestOptions,
  ): Promise<Page<KubeconfigGrant>>;
  revokeKubeconfig(
    name: string,
    id: string,
    options?: RequestOptions,
  ): Promise<Revocation>;
  revokeAllKubeconfigs(
    name: string,
    options?: RequestOptions,
  ): Promise<RevokedKubeconfigs>;
  listCredentials(
    query: CredentialQuery,
    options?: RequestOptions,
  ): Promise<CredentialPage>;
  /** Revokes one user's or service's kubeconfigs and join tokens in all clusters. */
  revokeCredentials(
    subject: string,
    options?: RequestOptions,
  ): Promise<RevokedCredentials>;
  createJoinToken(
    name: string,
    request?: JoinTokenRequest,
    options?: Omit<WriteOptions, 'dryRun'>,
  ): Promise<IssuedJoinToken>;
  listJoinTokens(
    name: string,
    query?: ListQuery,
    options?: RequestOptions,
  ): Promise<Page<JoinToken>>;
  revokeJoinToken(
    name: string,
    id: string,
    options?: RequestOptions,
  ): Promise<Revocation>;
  retireNode(
    name: string,
    node: string,
    query?: RetireOptions,
    options?: RequestOptions,
  ): Promise<RetiredNode>;
  createBackup(name: string, options?: CreateOptions): Promise<Backup>;
  listBackups(
    query?: BackupQuery,
    options?: RequestOptions,
  ): Promise<Page<Backup>>;
  listDeletedClusters(
    query?: ListQuery,
    options?: RequestOptions,
  ): Promise<Page<DeletedCluster>>;
  getBackup(id: string, options?: RequestOptions): Promise<Backup>;
  deleteBackup(id: string, options?: RequestOptions): Promise<Backup>;
  /** Follow it in the cluster's `status.operation`. */
  restoreCluster(
    name: string,
    request: RestoreRequest,
    options?: RestoreOptions,
  ): Promise<Cluster>;
  /** Follow it in the cluster's `status.operation`. */
  moveCluster(
    name: string,
    request: MoveRequest,
    options?: CreateOptions,
  ): Promise<Cluster>;
  applyManifests(
    name: string,
    request: ManifestsRequest,
    options?: WriteOptions,
  ): Promise<AppliedManifests>;
  listReleases(
    name: string,
    query?: ServiceQuery,
    options?: RequestOptions,
  ): Promise<Page<Release>>;
  getRelease(
    name: string,
    release: ReleaseName,
    options?: RequestOptions,
  ): Promise<Release>;
  installRelease(
    name: string,
    release: ReleaseName,
    request: ReleaseRequest,
    options?: WriteOptions,
  ): Promise<Release>;
  uninstallRelease(
    name: string,
    release: ReleaseName,
    options?: RequestOptions,
  ): Promise<Release>;
}
