import { ConflictError } from '@backstage/errors';
import type {
  Cluster,
  ClusterSpec,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { Settings } from '../../config/readSettings';
import type { ClusterLimits } from '../../hosts/ClusterLimits';
import type { Host } from '../../hosts/Host';
import { assertClearOfHost } from '../../hosts/knownRanges';
import type { NameClaims } from '../../hosts/NameClaims';
import { KubeApiError, ignoreStatus } from '../../kube/KubeApiError';
import { safetyBackupOf } from '../../model/backupRules';
import {
  API_GROUP,
  EDGE_CLUSTER,
  EdgeCluster,
  FINALIZER,
} from '../../model/EdgeCluster';
import {
  assertExpiryAllowed,
  withDefaultExpiry,
} from '../../model/expiryRules';
import { notOnOffer } from '../../model/invalid';
import {
  ACCEPTED_LOSS_ANNOTATION,
  UNRECORDED_API_PORT,
} from '../../model/names';
import { SKIP_BACKUP_ANNOTATION } from '../../model/operations';
import { withOwnVersions } from '../../model/ownVersions';
import { mostWorkers, withDefaults } from '../../model/specRules';
import { PreconditionFailedError } from '../../util/httpErrors';
import { hashOf, isRecord, sameJson } from '../../util/json';
import type {
  Authorizer,
  StandingIn,
} from '../../api/authorization/Authorizer';
import type { Caller } from '../../api/authorization/Caller';
import {
  ClusterDirectory,
  type FoundCluster,
  hostUnavailable,
  noSuchCluster,
  onHost,
} from '../../api/ClusterDirectory';
import { ClusterQueues } from '../../api/ClusterQueues';
import { describeCreation, describeUpdate } from './describeChange';
import type { HostService } from '../hosts/HostService';
import type { Losses } from '../../api/Losses';
import { noteChange } from '../../api/noteChange';
import { assertAllowed, parseRequest, patchedSpec } from './requestedSpec';
import type { BackupSource, BackupSources } from '../backups/BackupSources';
import type { WarmPools } from './pools/WarmPools';

export interface ClusterServiceParts {
  settings: Settings;
  hosts: ReadonlyMap<string, Host>;
  claims: NameClaims;
  limits: ClusterLimits;
  directory: ClusterDirectory;
  authorizer: Authorizer;
  seeds: BackupSources;
  pools: WarmPools;
  hostService: HostService;
  losses: Losses;
  /** Whether the catalog has a Resource of this name that is not a cluster's. */
  isNameInCatalog(name: string): Promise<boolean>;
}

export interface WriteOptions {
  dryRun?: boolean;
  acceptLoss?: boolean;
}

interface UpdateOptions extends WriteOptions {
  ifMatch?: string;
}

const REQUEST_ANNOTATION = `${API_GROUP}/create-request`;
const UPDATE_ATTEMPTS = 8;

function nameTaken(
  name: string,
  by: string = 'another cluster',
): ConflictError {
  return new ConflictError(`The name "${name}" is taken by ${by}`);
}

/** A proxy that compresses may have made the tag weak, and people leave out its quotes. */
function assertMatches({ name, etag }: Cluster, ifMatch: string = '*'): void {
  const tags = ifMatch.split(',').map(tag => tag.trim().replace(/^W\/|"/g, ''));
  if (!tags.includes('*') && !tags.includes(etag.slice(1, -1))) {
    throw new PreconditionFailedError(
      `The cluster "${name}" has been changed since it was read. Read it again, and repeat the change.`,
    );
  }
}

/** Changes to clusters: check, authorise, write the desired state, and return. */
export class ClusterService {
  private readonly updates = new ClusterQueues();

  constructor(private readonly parts: ClusterServiceParts) {}

  async create(
    caller: Caller,
    body: unknown,
    options: WriteOptions & { idempotencyKey?: string },
  ): Promise<Cluster> {
    const { settings, hosts, directory, authorizer, seeds } = this.parts;
    const now = Date.now();
    const { name, ...asked } = parseRequest(body, now);
    const seed =
      asked.fromBackup && (await seeds.admit(caller, asked.fromBackup));
    const input = { ...seed?.defaults, ...asked };
    const host = hosts.get(input.host ?? settings.defaultHost);
    if (!host) {
      throw notOnOffer('host', String(input.host), hosts.keys());
    }
    const spec = withDefaultExpiry(
      withDefaults(
        { ...input, network: { ...seed?.defaults.network, ...asked.network } },
        settings,
        host.config,
      ),
      settings,
      now,
    );
    const rightsFor = await authorizer.ask(caller, 'create');
    rightsFor({ name, ...spec }).assert('create');
    seed?.assertFits(spec);
    assertAllowed(name, spec, settings, host);
    assertExpiryAllowed(spec, undefined, settings, now);

    const request =
      options.idempotencyKey && hashOf([caller.ref, options.idempotencyKey]);
    const isElsewhere = (await directory.hostsWith(name)).some(
      other => other !== host && !seed?.isLostOn(other, name),
    );
    const object = isElsewhere
      ? undefined
      : await this.store(host, name, spec, { ...options, request, seed });
    if (object) {
      const created = directory.describe(host, object);
      if (!options.dryRun) {
        await noteChange(caller, created, describeCreation(spec));
      }
      return created.cluster;
    }
    const existing = request ? await onHost(host, host.fetch(name)) : undefined;
    if (
      !existing ||
      existing.metadata.annotations?.[REQUEST_ANNOTATION] !== request ||
      existing.metadata.deletionTimestamp
    ) {
      throw nameTaken(name);
    }
    const { cluster } = directory.describe(host, existing);
    // It may have changed hands since.
    if (!rightsFor(cluster).may('create')) {
      throw nameTaken(name);
    }
    return cluster;
  }

  async update(
    caller: Caller,
    name: string,
    patch: unknown,
    options: UpdateOptions,
  ): Promise<Cluster> {
    const { directory, authorizer } = this.parts;
    const { host, cluster } = await directory.find(name);
    const rightsFor = await authorizer.ask(
      caller,
      'update',
      'create',
      'delete',
    );
    const write = async (): Promise<Cluster> => {
      for (let attempt = 0; attempt < UPDATE_ATTEMPTS; attempt++) {
        const current = await directory.fresh(host, name);
        const updated = await this.tryToUpdate(caller, current, {
          ...options,
          patch,
          rightsFor,
        });
        if (updated) {
          return updated;
        }
      }
      throw new ConflictError(
        `The cluster "${name}" keeps changing. Try again.`,
      );
    };
    // Those who may not change it must not fill its queue. The cache may be behind, so the write decides.
    return rightsFor(cluster).may('update')
      ? this.updates.inTurn(name, write)
      : write();
  }

  async delete(
    caller: Caller,
    name: string,
    {
      id,
      dryRun,
      skipBackup,
    }: WriteOptions & { id?: string; skipBackup?: boolean },
  ): Promise<Cluster> {
    const { directory, authorizer } = this.parts;
    const { host } = await directory.find(name);
    const rightsFor = await authorizer.ask(caller, 'delete', 'update');
    const found = await directory.fresh(host, name);
    const { object, cluster } = found;
    if (id && id !== cluster.id) {
      throw noSuchCluster(name);
    }
    const standing = rightsFor(cluster);
    standing.assert('delete');
    if (cluster.deletionProtection) {
      throw new ConflictError(
        `The cluster "${name}" is protected. Set its deletionProtection to false first.`,
      );
    }
    const isSkipped =
      skipBackup ||
      object.metadata.annotations?.[SKIP_BACKUP_ANNOTATION] !== undefined;
    const safetyBackup = safetyBackupOf(object, this.parts.settings, isSkipped);
    if (dryRun || (object.metadata.deletionTimestamp && !skipBackup)) {
      return { ...standing.view(cluster), safetyBackup };
    }
    if (skipBackup) {
      const metadata = {
        uid: object.metadata.uid,
        annotations: { [SKIP_BACKUP_ANNOTATION]: 'true' },
      };
      await onHost(
        host,
        ignoreStatus(
          404,
          host.client.patch(host.clusterPath(name), { metadata }),
        ),
      );
    }
    await onHost(host, host.client.delete(EDGE_CLUSTER, object.metadata));
    await noteChange(caller, found, {
      reason: 'Deleted',
      did: skipBackup
        ? 'deleted the cluster, with no last backup'
        : 'deleted the cluster',
    });
    const deleting = await onHost(host, host.fetch(name));
    if (deleting) {
      host.clusters.observe(deleting);
    }
    const answer: Cluster = deleting
      ? directory.describe(host, deleting).cluster
      : {
          ...cluster,
          status: { ...cluster.status, phase: 'Deleting', message: 'Deleted.' },
        };
    return { ...standing.view(answer), safetyBackup };
  }

  /** Undefined if the object has changed meanwhile. */
  private async tryToUpdate(
    caller: Caller,
    current: FoundCluster,
    {
      patch,
      rightsFor,
      ifMatch,
      dryRun,
      acceptLoss,
    }: UpdateOptions & { patch: unknown; rightsFor: StandingIn },
  ): Promise<Cluster | undefined> {
    const { directory, limits, losses, settings } = this.parts;
    const {
      host,
      object: { metadata },
      cluster,
    } = current;
    rightsFor(cluster).assert('update');
    assertMatches(cluster, ifMatch);
    const spec = patchedSpec(current, patch, rightsFor, settings);
    const accepted = acceptLoss &&
      isRecord(patch) &&
      patch.workers !== undefined &&
      mostWorkers(spec) <= mostWorkers(cluster) && {
        [ACCEPTED_LOSS_ANNOTATION]: String(mostWorkers(spec)),
      };
    if (sameJson(spec, current.object.spec) && !accepted) {
      return cluster;
    }
    await this.assertCanBeExposed(current, spec);
    await losses.check(current, spec, { acceptLoss });
    const next = host.clusterManifest(
      { ...metadata, annotations: { ...metadata.annotations, ...accepted } },
      spec,
    );
    const write = (): Promise<EdgeCluster | undefined> =>
      onHost(
        host,
        ignoreStatus(409, host.client.replace<EdgeCluster>(next, dryRun)),
      );
    const object = await (spec.owner === cluster.owner
      ? write()
      : limits.withRoom({ name: cluster.name, ...spec }, write, { dryRun }));
    if (object && !dryRun) {
      host.clusters.observe(object);
      const { reason, did } = describeUpdate(cluster, spec);
      await noteChange(caller, current, {
        reason,
        did: acceptLoss ? `${did}, and accepted any loss` : did,
      });
    }
    return object && directory.describe(host, object).cluster;
  }

  /** A cluster that changes to a load balancer and gets none would be cut off. */
  private async assertCanBeExposed(
    { cluster, object }: FoundCluster,
    spec: ClusterSpec,
  ): Promise<void> {
    if (spec.exposure.type !== cluster.exposure.type) {
      await this.parts.hostService.assertCanRun({
        spec,
        settings: withOwnVersions(this.parts.settings, object),
        defaultApiPort: object.status?.defaultApiPort ?? UNRECORDED_API_PORT,
        only: ['loadBalancer', 'ports'],
      });
    }
  }

  /** Undefined if another cluster has the name. */
  private async store(
    host: Host,
    name: string,
    spec: ClusterSpec,
    options: WriteOptions & { request?: string; seed?: BackupSource },
  ): Promise<EdgeCluster | undefined> {
    const { limits, pools, hostService, isNameInCatalog } = this.parts;
    if (host.clusters.error) {
      throw hostUnavailable(host, host.clusters.error);
    }
    assertClearOfHost(spec, await onHost(host, host.addressRanges()));
    if (host.cached(name) ?? host.member(name)) {
      return undefined;
    }
    if (await isNameInCatalog(name)) {
      throw nameTaken(name, 'another Resource in the catalog');
    }
    // A control plane from a pool runs already, but its workers do not.
    const isWarm = pools.hasMemberFor(host, name, spec);
    if (!isWarm || mostWorkers(spec) > 0) {
      await hostService.assertCanRun({
        spec,
        defaultApiPort: options.seed?.defaultApiPort,
        isWarm,
      });
    }
    await options.seed?.reserve(host, name, options);
    return limits.withRoom(
      { name, ...spec },
      () => this.claimAndCreate(host, name, spec, options),
      options,
    );
  }

  private async claimAndCreate(
    host: Host,
    name: string,
    spec: ClusterSpec,
    { dryRun, request }: WriteOptions & { request?: string },
  ): Promise<EdgeCluster | undefined> {
    const { claims, pools } = this.parts;
    if (
      !dryRun &&
      (await claims.claim(name, host, { owner: spec.owner })) !== host.name
    ) {
      return undefined;
    }
    const metadata = {
      name,
      finalizers: [FINALIZER],
      annotations: {
        ...(request && { [REQUEST_ANNOTATION]: request }),
        ...(!dryRun && (await pools.claim(host, name, spec))),
      },
    };
    const creation = ignoreStatus(
      409,
      host.client.create<EdgeCluster>(
        host.clusterManifest(metadata, spec),
        dryRun,
      ),
    ).catch(async error => {
      // Without a clear refusal the object may exist, and the claim must stand.
      if (error instanceof KubeApiError && error.httpCode < 500) {
        await claims.withdraw(name, host);
      }
      throw error;
    });
    const object = await onHost(host, creation);
    if (object && !dryRun) {
      host.clusters.observe(object);
    }
    return object;
  }
}
