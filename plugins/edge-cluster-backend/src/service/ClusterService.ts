import { ConflictError } from '@backstage/errors';
import type {
  Cluster,
  ClusterSpec,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { Settings } from '../config/readSettings';
import type { ClusterLimits } from '../hosts/ClusterLimits';
import type { Host } from '../hosts/Host';
import { assertClearOfHost } from '../hosts/knownRanges';
import type { NameClaims } from '../hosts/NameClaims';
import { KubeApiError, unless } from '../kube/KubeApiError';
import {
  API_GROUP,
  EDGE_CLUSTER,
  EdgeCluster,
  FINALIZER,
} from '../model/EdgeCluster';
import { assertExpiryAllowed, withDefaultExpiry } from '../model/expiryRules';
import { notOnOffer } from '../model/invalid';
import { UNRECORDED_API_PORT } from '../model/names';
import { withOwnVersions } from '../model/ownVersions';
import { mostWorkers, withDefaults } from '../model/specRules';
import { hashOf, sameJson } from '../util/json';
import type { Authorizer } from './Authorizer';
import type { Caller } from './Caller';
import {
  ClusterDirectory,
  type FoundCluster,
  hostUnavailable,
  noSuchCluster,
  onHost,
} from './ClusterDirectory';
import { describeCreation, describeUpdate } from './describeChange';
import type { HostService } from './HostService';
import { noteChange } from './noteChange';
import { assertAllowed, parseRequest, patchedSpec } from './requestedSpec';
import type { Seed, Seeds } from './Seeds';
import type { WarmPools } from './WarmPools';

export interface ClusterServiceParts {
  settings: Settings;
  hosts: ReadonlyMap<string, Host>;
  claims: NameClaims;
  limits: ClusterLimits;
  directory: ClusterDirectory;
  authorizer: Authorizer;
  seeds: Seeds;
  pools: WarmPools;
  hostService: HostService;
  /** Whether the catalog has a Resource of this name that is not a cluster's. */
  isNameInCatalog(name: string): Promise<boolean>;
}

export interface WriteOptions {
  dryRun?: boolean;
}

const REQUEST_ANNOTATION = `${API_GROUP}/create-request`;
const UPDATE_ATTEMPTS = 8;

function nameTaken(
  name: string,
  by: string = 'another cluster',
): ConflictError {
  return new ConflictError(`The name "${name}" is taken by ${by}`);
}

/** Changes to clusters: check, authorise, write the desired state, and return. */
export class ClusterService {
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
    const standingIn = await authorizer.ask(caller, 'create');
    standingIn({ name, ...spec }).assert('create');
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
    if (!standingIn(cluster).may('create')) {
      throw nameTaken(name);
    }
    return cluster;
  }

  async update(
    caller: Caller,
    name: string,
    patch: unknown,
    { dryRun }: WriteOptions,
  ): Promise<Cluster> {
    const { directory, authorizer, limits, settings } = this.parts;
    const { host } = await directory.find(name);
    const standingIn = await authorizer.ask(
      caller,
      'update',
      'create',
      'delete',
    );
    for (let attempt = 0; attempt < UPDATE_ATTEMPTS; attempt++) {
      const current = await directory.fresh(host, name);
      const spec = patchedSpec(current, patch, standingIn, settings);
      if (sameJson(spec, current.object.spec)) {
        return current.cluster;
      }
      await this.assertCanBeExposed(current, spec);
      const next = host.clusterManifest(current.object.metadata, spec);
      const write = (): Promise<EdgeCluster | undefined> =>
        onHost(
          host,
          unless(409, host.client.replace<EdgeCluster>(next, dryRun)),
        );
      const object = await (spec.owner === current.cluster.owner
        ? write()
        : limits.withRoom({ name, ...spec }, write, { dryRun }));
      if (object && !dryRun) {
        host.clusters.observe(object);
        await noteChange(
          caller,
          current,
          describeUpdate(current.cluster, spec),
        );
      }
      if (object) {
        return directory.describe(host, object).cluster;
      }
    }
    throw new ConflictError(`The cluster "${name}" keeps changing. Try again.`);
  }

  async delete(
    caller: Caller,
    name: string,
    { id, dryRun }: WriteOptions & { id?: string },
  ): Promise<Cluster> {
    const { directory, authorizer } = this.parts;
    const { host } = await directory.find(name);
    const standingIn = await authorizer.ask(caller, 'delete', 'update');
    const found = await directory.fresh(host, name);
    const { object, cluster } = found;
    if (id && id !== cluster.id) {
      throw noSuchCluster(name);
    }
    const standing = standingIn(cluster);
    standing.assert('delete');
    if (cluster.deletionProtection) {
      throw new ConflictError(
        `The cluster "${name}" is protected. Set its deletionProtection to false first.`,
      );
    }
    if (dryRun || object.metadata.deletionTimestamp) {
      return standing.view(cluster);
    }
    await onHost(host, host.client.delete(EDGE_CLUSTER, object.metadata));
    await noteChange(caller, found, {
      reason: 'Deleted',
      did: 'deleted the cluster',
    });
    const deleting = await onHost(host, host.fetch(name));
    if (!deleting) {
      return standing.view({
        ...cluster,
        status: { ...cluster.status, phase: 'Deleting', message: 'Deleted.' },
      });
    }
    host.clusters.observe(deleting);
    return standing.view(directory.describe(host, deleting).cluster);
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
    options: WriteOptions & { request?: string; seed?: Seed },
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
    const creation = unless(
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
