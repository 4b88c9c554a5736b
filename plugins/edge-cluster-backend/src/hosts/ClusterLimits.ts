import { NotAllowedError } from '@backstage/errors';
import { normalizeOwner } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { Settings } from '../config/readSettings';
import type { Place, ReservationStore } from './database/ReservationStore';
import type { EdgeCluster } from '../model/EdgeCluster';
import { errorMessage } from '../util/errorMessage';
import type { Host } from './Host';
import type { NameClaims } from './NameClaims';

function placeOf(host: Host, { metadata, spec }: EdgeCluster): Place {
  const owner = normalizeOwner(spec.owner) ?? spec.owner;
  return { name: metadata.name, host: host.name, owner };
}

/** Keeps the number of clusters for each owner and host, under concurrent requests to any backend. */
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
   * Runs `write` if there is room for the cluster. It gives undefined if it has surely stored nothing.
   * If it throws, the cluster may exist, so its place is held for a while.
   */
  async withRoom<T>(
    place: Place,
    write: () => Promise<T | undefined>,
    { dryRun }: { dryRun?: boolean },
  ): Promise<T | undefined> {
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
    const written = await write();
    if (written === undefined) {
      await this.store.release({ id });
    }
    return written;
  }

  /** Frees a place as soon as its cluster goes, or changes its owner. */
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
    const assertBelow = (field: 'owner' | 'host', limit?: number): void => {
      const names = (places: Place[]): string[] =>
        places
          .filter(other => other[field] === place[field])
          .map(({ name }) => name);
      const counted = new Set(names([...existing, ...uncached]));
      if (
        limit !== undefined &&
        counted.size >= limit &&
        !counted.has(place.name)
      ) {
        throw new NotAllowedError(
          `The ${field} ${place[field]} has reached its limit of ${limit} clusters. Delete one, or ask the platform team for more.`,
        );
      }
    };
    assertBelow('owner', this.limits.maxClustersPerOwner);
    assertBelow('host', this.limits.maxClustersPerHost);
  }
}
