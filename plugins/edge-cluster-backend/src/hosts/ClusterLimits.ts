import { ConflictError, NotAllowedError } from '@backstage/errors';
import {
  atField,
  normalizeOwner,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { Settings } from '../config/readSettings';
import type { EdgeCluster } from '../model/EdgeCluster';
import { errorMessage } from '../util/errorMessage';
import type { Place, ReservationStore } from './database/ReservationStore';
import type { Host } from './Host';
import type { NameClaims } from './NameClaims';

function placeOf(host: Host, { metadata, spec }: EdgeCluster): Place {
  const owner = normalizeOwner(spec.owner) ?? spec.owner;
  return { name: metadata.name, host: host.name, owner };
}

/** Limits the number of clusters for each owner and host, under concurrent requests to any backend. */
export class ClusterLimits {
  constructor(
    private readonly store: ReservationStore,
    private readonly claims: NameClaims,
    private readonly hosts: ReadonlyMap<string, Host>,
    private readonly limits: Settings['limits'],
  ) {}

  private get areSet(): boolean {
    const { maxClustersPerOwner, maxClustersPerHost } = this.limits;
    return (maxClustersPerOwner ?? maxClustersPerHost) !== undefined;
  }

  /**
   * Runs `write` if there is room for the cluster. A `write` that gives undefined or throws a `ConflictError` has stored nothing.
   * After any other error the cluster may exist, so its place stays reserved for a while.
   */
  async withRoom<T>(
    place: Place,
    write: () => Promise<T>,
    { dryRun }: { dryRun?: boolean },
  ): Promise<T> {
    if (!this.areSet) {
      return write();
    }
    const unlisted = await this.claims.onUnlistedHosts();
    const id = await this.store.reserve(place, reserved =>
      this.assertRoom(place, [...reserved, ...unlisted]),
    );
    if (dryRun) {
      await this.store.release({ id });
      return write();
    }
    const written = await write().catch(async error => {
      if (error instanceof ConflictError) {
        await this.store.release({ id });
      }
      throw error;
    });
    if (written === undefined) {
      await this.store.release({ id });
    }
    return written;
  }

  /** Releases a reservation as soon as its cluster is deleted, or changes its owner. */
  follow(host: Host): void {
    host.subscribe({
      onClusterChange: (before, after) => {
        if (this.areSet && before && before.spec.owner !== after?.spec.owner) {
          this.store
            .release(placeOf(host, before))
            .catch(error =>
              host.logger.warn(
                `Cannot free a cluster's place: ${errorMessage(error)}`,
              ),
            );
        }
      },
    });
  }

  private assertRoom(place: Place, uncached: Place[]): void {
    const existing = [...this.hosts.values()].flatMap(host =>
      host.clusters.list().map(cluster => placeOf(host, cluster)),
    );
    const assertBelow = (field: 'owner' | 'host', limit = Infinity): void => {
      const others = [...existing, ...uncached].filter(
        other => other[field] === place[field],
      );
      const names = new Set(others.map(({ name }) => name));
      if (names.size >= limit && !names.has(place.name)) {
        const message = `The ${field} ${place[field]} has reached its limit of ${limit} clusters. Delete one, or ask the platform team for more.`;
        throw atField(field, new NotAllowedError(message));
      }
    };
    assertBelow('owner', this.limits.maxClustersPerOwner);
    assertBelow('host', this.limits.maxClustersPerHost);
  }
}
