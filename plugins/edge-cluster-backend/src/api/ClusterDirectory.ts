import {
  ConflictError,
  InputError,
  NotFoundError,
  ServiceUnavailableError,
} from '@backstage/errors';
import {
  Cluster,
  ClusterPage,
  ClusterQuery,
  dnsLabelSchema,
  normalizeOwner,
  normalizeSystem,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { LRUCache } from 'lru-cache';
import type { Settings } from '../config/readSettings';
import { allObjects, isListed, objectsWithId } from '../hosts/fleet';
import type { Host } from '../hosts/Host';
import type { NameClaims } from '../hosts/NameClaims';
import { isKubeError } from '../kube/KubeApiError';
import type { EdgeCluster } from '../model/EdgeCluster';
import { hasDeparted } from '../model/operations';
import { errorMessage } from '../util/errorMessage';
import { sleep } from '../util/timing';
import { parseLabelSelector } from './labelSelector';
import { fieldsOf, Listing, pager } from './paginate';
import { toCluster } from './toCluster';

export interface FoundCluster {
  host: Host;
  object: EdgeCluster;
  cluster: Cluster;
}

// How long after start-up a read waits for hosts' first lists. A dead host holds up nothing later.
const WARM_UP_MS = 3_000;

const CLUSTER_LISTING: Listing<Cluster> = {
  key: cluster => `${cluster.name} ${cluster.host}`,
  fields: {
    ...fieldsOf<Cluster>(
      'name',
      'owner',
      'host',
      'distribution',
      'version',
      'profile',
      'system',
      'createdAt',
    ),
    phase: cluster => cluster.status.phase,
    // One that never expires comes after all that do.
    expiresAt: ({ expiresAt }) =>
      Date.parse(expiresAt ?? '') || Number.MAX_SAFE_INTEGER,
  },
  alsoSearch: cluster => [cluster.description ?? ''],
};

export function hostUnavailable(
  host: Host,
  error: unknown,
): ServiceUnavailableError {
  return new ServiceUnavailableError(
    `The host "${host.name}" cannot be used: ${errorMessage(error)}`,
  );
}

/** Whatever else goes wrong between us and a host is not the caller's doing. */
export function onHost<T>(host: Host, call: Promise<T>): Promise<T> {
  return call.catch(error => {
    throw isKubeError(error, 422)
      ? new InputError(`Invalid cluster. ${error.message}`)
      : hostUnavailable(host, error);
  });
}

export function noSuchCluster(name: string): NotFoundError {
  return new NotFoundError(`There is no cluster named "${name}"`);
}

/** Finds clusters on any host, from this replica's caches. */
export class ClusterDirectory {
  private readonly warm: Promise<unknown>;
  /** Lets a delete on one host finish while another cannot vouch for any name. */
  private readonly seenDeleted = new LRUCache<string, true>({ max: 10_000 });

  /** A stored object never changes, so a list need not work out every cluster again. */
  private readonly described = new WeakMap<EdgeCluster, FoundCluster>();

  constructor(
    private readonly hosts: ReadonlyMap<string, Host>,
    private readonly claims: NameClaims,
    private readonly settings: Settings,
  ) {
    this.warm = Promise.race([
      Promise.all([...hosts.values()].map(host => host.clusters.firstAttempt)),
      sleep(WARM_UP_MS),
    ]);
    hosts.forEach(host =>
      host.subscribe({
        onClusterChange: (before, after) =>
          before && !after && this.seenDeleted.set(before.metadata.name, true),
      }),
    );
  }

  /** The hosts on which a cluster of this name has been seen. More than one takes `kubectl apply`. */
  async hostsWith(name: string): Promise<Host[]> {
    await this.warm;
    return [...this.hosts.values()].filter(host => {
      const object = host.cached(name);
      return object && isListed(object, this.hosts);
    });
  }

  async find(name: string): Promise<FoundCluster> {
    const seenOn = await this.hostsWith(name);
    // The name becomes part of a path on the host.
    const isName = dnsLabelSchema.safeParse(name).success;
    const host =
      seenOn.length === 1 || !isName
        ? seenOn[0]
        : (await this.claims.holder(name)) ?? seenOn[0];
    const object =
      host && (host.cached(name) ?? (await this.fetch(host, name)));
    if (!object || !isListed(object, this.hosts)) {
      const unaccounted =
        isName &&
        !this.seenDeleted.has(name) &&
        (await this.claims.unaccountedHost());
      throw unaccounted
        ? hostUnavailable(unaccounted, unaccounted.clusters.error)
        : noSuchCluster(name);
    }
    return this.describe(host, object);
  }

  /** A change is authorised against the owner as of now, not as of the cache. */
  async fresh(host: Host, name: string): Promise<FoundCluster> {
    const object = await onHost(host, host.fetch(name));
    if (!object) {
      throw noSuchCluster(name);
    }
    if (hasDeparted(object)) {
      throw new ConflictError(
        `The cluster "${name}" is changing hosts. Try again in a moment.`,
      );
    }
    return this.describe(host, object);
  }

  /** Every cluster that is in a list, or only the one with this id. */
  async all(id?: string): Promise<FoundCluster[]> {
    await this.warm;
    return (id ? objectsWithId(this.hosts, id) : allObjects(this.hosts))
      .filter(({ object }) => isListed(object, this.hosts))
      .map(({ host, object }) => this.describe(host, object));
  }

  describe(host: Host, object: EdgeCluster): FoundCluster {
    // A host's trouble shows in its clusters.
    const isTroubled = host.clusters.error ?? host.leaseError;
    const found = (isTroubled ? undefined : this.described.get(object)) ?? {
      host,
      object,
      cluster: toCluster(object, host, this.settings),
    };
    if (!isTroubled) {
      this.described.set(object, found);
    }
    return found;
  }

  /** Hidden clusters are left out before anything is searched, counted or cut into pages. */
  async list(
    query: ClusterQuery,
    isVisible: (cluster: Cluster) => boolean,
  ): Promise<ClusterPage> {
    const cut = pager(CLUSTER_LISTING, query);
    const hasLabels = parseLabelSelector(query.labelSelector ?? '');
    await this.warm;
    const hosts = [...this.hosts.values()].filter(
      ({ name }) => !query.host || name === query.host,
    );
    const clusters = hosts
      .flatMap(host =>
        host.clusters
          .list()
          .filter(object => isListed(object, this.hosts))
          .map(object => this.describe(host, object).cluster),
      )
      .filter(
        ({ owner, system, status, labels = {} }) =>
          (!query.owner || owner === normalizeOwner(query.owner)) &&
          (!query.system ||
            (system &&
              normalizeSystem(system) === normalizeSystem(query.system))) &&
          (!query.phase || status.phase === query.phase) &&
          hasLabels(labels),
      )
      .filter(isVisible);
    return {
      ...cut(clusters),
      unavailableHosts: hosts
        .filter(host => host.clusters.error)
        .map(({ name }) => name),
    };
  }

  /** Another replica may have made the cluster a moment ago. A host that cannot say never means "no". */
  private async fetch(
    host: Host,
    name: string,
  ): Promise<EdgeCluster | undefined> {
    if (host.clusters.error) {
      throw hostUnavailable(host, host.clusters.error);
    }
    return host
      .fetch(name)
      .catch(error => Promise.reject(hostUnavailable(host, error)));
  }
}
