import { z } from 'zod';
import { annotationOf, API_GROUP, EdgeCluster } from './EdgeCluster';

/** On a member of a warm pool: the shape of its control plane. */
export const POOL_LABEL = `${API_GROUP}/pool`;

/** A spec needs an owner. This one is given nothing. */
export const MEMBER_OWNER = 'group:edge-cluster/unclaimed';

/** On a member, from the moment that a request takes it. It is never removed. */
export const CLAIM_ANNOTATION = `${API_GROUP}/claimed`;

const claimSchema = z.object({ for: z.string(), at: z.iso.datetime() });
export type MemberClaim = z.infer<typeof claimSchema>;

/** Members are deleted unasked, so a label that someone puts on a team's cluster must not be enough. */
export function isMember({ metadata, spec }: EdgeCluster): boolean {
  return (
    metadata.labels?.[POOL_LABEL] !== undefined && spec.owner === MEMBER_OWNER
  );
}

export function shapeOfMember({ metadata }: EdgeCluster): string {
  return String(metadata.labels?.[POOL_LABEL]);
}

export function claimOn(member: EdgeCluster): MemberClaim | undefined {
  return annotationOf(member, CLAIM_ANNOTATION, claimSchema);
}

export function isUnclaimed(member: EdgeCluster): boolean {
  return !claimOn(member) && !member.metadata.deletionTimestamp;
}

export function isClaimable(member: EdgeCluster): boolean {
  const { metadata, status } = member;
  return (
    isUnclaimed(member) &&
    status?.phase === 'Ready' &&
    status.observedGeneration === metadata.generation
  );
}
