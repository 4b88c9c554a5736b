import { ConflictError } from '@backstage/errors';
import {
  atField,
  type Cluster,
  type ClusterPatch,
  type ClusterRequest,
  normalizeOwner,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { FoundCluster } from '../../api/ClusterDirectory';
import type { Settings } from '../../config/readSettings';
import { workersOf } from '../../model/specRules';
import { mapValues, sameJson } from '../../util/json';
import { durationMs } from '../../util/units';

/** Names collide, so a `PUT` never takes a cluster from its owner, even for a caller who may change both owners' clusters. */
function assertIsMeant(
  { object, cluster: { name, owner } }: FoundCluster,
  asked: ClusterRequest,
): void {
  if (object.metadata.deletionTimestamp) {
    throw new ConflictError(
      `The cluster "${name}" is being deleted. Once it is gone, the same request creates a new one.`,
    );
  }
  if (normalizeOwner(asked.owner) !== owner) {
    const message = `The name "${name}" is taken by a cluster of ${owner}. Choose another name, or change that cluster's owner first.`;
    throw atField('name', new ConflictError(message));
  }
}

/** The end of the profile's `maxLife`, if a `ttl` that would suit a new cluster now reaches past it. */
function cappedExpiry(
  cluster: Cluster,
  { ttl, expiresAt, profile = cluster.profile }: ClusterRequest,
  { profiles }: Settings,
): string | undefined {
  const maxLife = profiles.get(profile)?.maxLife;
  if (!ttl || expiresAt || !maxLife || durationMs(ttl) > durationMs(maxLife)) {
    return undefined;
  }
  const latest = Date.parse(cluster.createdAt) + durationMs(maxLife);
  // The patch is checked a moment later, so a renewal that only just fits is capped too.
  return Date.now() + durationMs(ttl) + 1_000 > latest
    ? new Date(latest).toISOString()
    : undefined;
}

/** The merge patch that a `PUT` makes of an existing cluster. docs/clusters.md states the rules. */
export function putPatch(
  found: FoundCluster,
  asked: ClusterRequest,
  settings: Settings,
): ClusterPatch {
  assertIsMeant(found, asked);
  const { cluster } = found;
  const { labels, addons, storage, workers, ttl, ...rest } = asked;
  const expiresAt = cappedExpiry(cluster, asked, settings);
  return {
    ...rest,
    ...(expiresAt ? { expiresAt } : ttl && { ttl }),
    ...(labels && {
      labels: { ...mapValues(cluster.labels ?? {}, () => null), ...labels },
    }),
    ...(addons && {
      addons: addons.map(addon => ({
        ...cluster.addons?.find(({ name }) => name === addon.name),
        ...addon,
      })),
    }),
    // Merged with the present storage, a change of its kind would be refused for a field that the request does not have.
    ...(storage && {
      storage: {
        size: null,
        ...(storage.size && { ephemeral: null }),
        ...storage,
      },
    }),
    // With acceptLoss, a patch that repeats the worker count deletes the volumes that an earlier scale-down has kept.
    ...(workers &&
      !sameJson(workersOf(workers), cluster.workers) && { workers }),
  };
}

/** Where an updated cluster differs from the one that the same `PUT` would have created. */
export function putWarnings(
  cluster: Cluster,
  asked: ClusterRequest,
  settings: Settings,
): NonNullable<Cluster['warnings']> {
  const warnings = [];
  if (cluster.sleeping && asked.sleeping === undefined) {
    warnings.push({
      field: 'sleeping',
      message: 'The cluster stays asleep. To wake it, set sleeping to false.',
    });
  }
  if (
    asked.ttl &&
    cluster.expiresAt === cappedExpiry(cluster, asked, settings)
  ) {
    warnings.push({
      field: 'ttl',
      message: `The cluster expires at ${cluster.expiresAt}, since the profile "${cluster.profile}" allows no longer life.`,
    });
  }
  return warnings;
}
