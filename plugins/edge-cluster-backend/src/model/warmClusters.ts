import { z } from 'zod';
import { annotationOf, API_GROUP, EdgeCluster } from './EdgeCluster';

/** Marks a warm cluster, which a pool keeps ready. Its value is the shape of the control plane. */
export const POOL_LABEL = `${API_GROUP}/pool`;

/** Every spec needs an owner. The owner of warm clusters is given no rights. */
export const WARM_OWNER = 'group:edge-cluster/unclaimed';

/** On a warm cluster, from the moment that a request claims it. It is never removed. */
export const CLAIM_ANNOTATION = `${API_GROUP}/claimed`;

const claimSchema = z.object({ for: z.string(), at: z.iso.datetime() });
export type PoolClaim = z.infer<typeof claimSchema>;

/** Warm clusters are deleted unasked, so a label that someone puts on a team's cluster must not be enough. */
export function isWarm({ metadata, spec }: EdgeCluster): boolean {
  return (
    metadata.labels?.[POOL_LABEL] !== undefined && spec.owner === WARM_OWNER
  );
}

export function poolShapeOf({ metadata }: EdgeCluster): string {
  return String(metadata.labels?.[POOL_LABEL]);
}

export function poolClaimOn(warm: EdgeCluster): PoolClaim | undefined {
  return annotationOf(warm, CLAIM_ANNOTATION, claimSchema);
}

export function isUnclaimed(warm: EdgeCluster): boolean {
  return !poolClaimOn(warm) && !warm.metadata.deletionTimestamp;
}

export function isClaimable(warm: EdgeCluster): boolean {
  const { metadata, status } = warm;
  return (
    isUnclaimed(warm) &&
    status?.phase === 'Ready' &&
    status.observedGeneration === metadata.generation
  );
}
