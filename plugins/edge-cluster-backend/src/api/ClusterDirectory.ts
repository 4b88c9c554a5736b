import { ConflictError, NotFoundError } from '@backstage/errors';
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
import {
  allObjects,
  type Hosts,
  isListed,
  objectsWithId,
  type Placed,
} from '../hosts/fleet';
import type { Host } from '../hosts/Host';
import type { NameClaims } from '../hosts/NameClaims';
import type { EdgeCluster } from '../model/EdgeCluster';
import { hasDeparted } from '../model/operations';
import { isOfRelease } from '../model/versions';
import { sleep } from '../util/timing';
import { assertAvailable, onHost } from './hostErrors';
import { parseLabelSelector } from './labelSelector';
import { fieldsOf, Listing, pager } from './paginate';
import { toCluster } from './toCluster';

export interface FoundCluster extends Placed {
  cluster: Cluster;
}

// After start-up, reads wait this long for the hosts' first lists. Later reads never wait for a dead host.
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
    // A cluster that never expires sorts after all that do.
    expiresAt: ({ expiresAt }) =>
      Date.parse(expiresAt ?? '') || Number.MAX_SAFE_INTEGER,
  },
  alsoSearch: cluster => [cluster.description ?? ''],
};

export function noSuchCluster(name: string): NotFoundError {
  return new NotFoundError(`There is no cluster named "${name}"`);
}

/** Finds clusters on any host, from this replica's caches. */
export class ClusterDirectory {
  private readonly firstLists: Promise<unknown>;
  /** The names of deleted clusters. They give a 404 even while another host cannot be listed, so that a delete is seen to finish. */
  private readonly seenDeleted = new LRUCache<string, true>({ max: 10_000 });

  /** Cached objects are immutable, so each is converted for the API only once. */
  private readonly described = new WeakMap<EdgeCluster, FoundCluster>();

  constructor(
    private readonly hosts: Hosts,
    private readonly claims: NameClaims,
    private readonly settings: Settings,
  ) {
    this.firstLists = Promise.race([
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

  /** The hosts whose caches have a cluster of this name. Only `kubectl apply` can put it on more than one. */
  async hostsWith(name: string): Promise<Host[]> {
    await this.firstLists;
    return [...this.hosts.values()].filter(host => {
      const object = host.cached(name);
      return object && isListed(object, this.hosts);
    });
  }

  async find(name: string): Promise<FoundCluster> {
    const seenOn = await this.hostsWith(name);
    // The name becomes part of a URL on the host, so only a valid one is looked up there.
    const isName = dnsLabelSchema.safeParse(name).success;
    const host =
      seenOn.length === 1 || !isName
        ? seenOn[0]
        : (await this.claims.holder(name)) ?? seenOn[0];
    let object = host?.cached(name);
    if (host && !object) {
      // Another replica may have made the cluster a moment ago. A host that cannot be asked gives a 503, never a 404.
      assertAvailable(host);
      object = await onHost(host, host.fetch(name));
    }
    if (object && isListed(object, this.hosts)) {
      return this.describe(host, object);
    }
    const unaccounted =
      isName &&
      !this.seenDeleted.has(name) &&
      (await this.claims.unaccountedHost());
    if (unaccounted) {
      assertAvailable(unaccounted);
    }
    throw noSuchCluster(name);
  }

  /** Reads past the cache, so that a change is authorised against the cluster's present owner. */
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

  /** Every listed cluster, or only the one with this id. */
  async all(id?: string): Promise<FoundCluster[]> {
    await this.firstLists;
    return (id ? objectsWithId(this.hosts, id) : allObjects(this.hosts))
      .filter(({ object }) => isListed(object, this.hosts))
      .map(({ host, object }) => this.describe(host, object));
  }

  describe(host: Host, object: EdgeCluster): FoundCluster {
    // A host's error shows in the status of its clusters, so the cached conversion does not apply.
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

  /** Clusters that are not visible are left out before anything is searched, counted or paged. */
  async list(
    query: ClusterQuery,
    isVisible: (cluster: Cluster) => boolean,
  ): Promise<ClusterPage> {
    const pageOf = pager(CLUSTER_LISTING, query);
    const hasLabels = parseLabelSelector(query.labelSelector ?? '');
    const isAsked = (host: string): boolean =>
      !query.host || host === query.host;
    const clusters = (await this.all())
      .map(({ cluster }) => cluster)
      .filter(
        ({ host, owner, system, version, status, labels = {} }) =>
          isAsked(host) &&
          (!query.owner || owner === normalizeOwner(query.owner)) &&
          (!query.system ||
            (system &&
              normalizeSystem(system) === normalizeSystem(query.system))) &&
          (!query.phase || status.phase === query.phase) &&
          (!query.version ||
            isOfRelease(version, query.version) ||
            isOfRelease(status.version ?? version, query.version)) &&
          (query.offlineDevices === undefined ||
            query.offlineDevices === Boolean(status.devices?.offline)) &&
          hasLabels(labels),
      )
      .filter(isVisible);
    return {
      ...pageOf(clusters),
      unavailableHosts: this.unavailableHosts().filter(isAsked),
    };
  }

  /** The hosts whose clusters cannot be listed. */
  unavailableHosts(): string[] {
    return [...this.hosts.values()]
      .filter(({ clusters }) => clusters.error)
      .map(({ name }) => name);
  }
}
