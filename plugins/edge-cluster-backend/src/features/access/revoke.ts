import { randomBytes } from 'node:crypto';
import type { FoundCluster } from '../../api/ClusterDirectory';
import { onHost } from '../../api/hostErrors';
import { isAway } from '../../api/TenantAccess';
import { changeRevocations } from '../../hosts/changeRevocations';
import type { CredentialFilter, Revocations } from '../../model/revocations';
import { sameJson } from '../../util/json';

const MAX_PENDING_PER_SUBJECT = 10;

/** Stores a revocation on the host, for the controller to carry out. */
export async function storeRevocation(
  { host, object }: FoundCluster,
  change: (revocations: Revocations) => Revocations,
): Promise<void> {
  await onHost(host, changeRevocations(host, object, change));
}

/**
 * Returns the result of `now`, which revokes in the cluster. If the cluster is asleep or unreachable, stores `filter`
 * and returns undefined. The controller then revokes what the filter selects once the cluster is back.
 */
export async function revokeNowOrLater<T>(
  found: FoundCluster,
  filter: CredentialFilter,
  now: Promise<T>,
): Promise<T | undefined> {
  try {
    return await now;
  } catch (error) {
    if (!isAway(error)) {
      throw error;
    }
  }
  await storeRevocation(found, ({ nodes, credentials }) => {
    // Anyone on the access list can name ids, and must not fill the annotation. Beyond a few ids, all of that subject's credentials are revoked.
    const own = credentials.filter(
      ({ id, subjects }) =>
        id && subjects && sameJson(subjects, filter.subjects),
    );
    const stored =
      own.length < MAX_PENDING_PER_SUBJECT
        ? filter
        : { ...filter, id: undefined };
    const others = credentials.filter(
      ({ key: _, ...other }) => !sameJson(other, stored),
    );
    const key = randomBytes(4).toString('hex');
    return { nodes, credentials: [...others, { ...stored, key }] };
  });
  return undefined;
}
