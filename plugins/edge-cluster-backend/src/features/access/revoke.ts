import { randomBytes } from 'node:crypto';
import { ConflictError } from '@backstage/errors';
import { changeRevocations } from '../../hosts/changeRevocations';
import type { CredentialFilter, Revocations } from '../../model/revocations';
import { sameJson } from '../../util/json';
import { hostUnavailable, type FoundCluster } from '../../api/ClusterDirectory';
import { isAway } from '../../api/TenantAccess';

const MAX_PER_SUBJECT = 10;

/** Stores a revocation on the host, for the controller to carry out. */
export async function storeRevocation(
  { host, object }: FoundCluster,
  change: (revocations: Revocations) => Revocations,
): Promise<void> {
  await changeRevocations(host, object, change).catch(error => {
    throw error instanceof ConflictError ? error : hostUnavailable(host, error);
  });
}

/** Gives the result of `now`. If the cluster is asleep or out of reach, gives undefined, and the cluster revokes what `filter` selects when it returns. */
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
    // Anyone on the access list can name ids, and must not fill the list. Beyond a few, all of their own go.
    const own = credentials.filter(
      ({ id, subjects }) =>
        id && subjects && sameJson(subjects, filter.subjects),
    );
    const stored =
      own.length < MAX_PER_SUBJECT ? filter : { ...filter, id: undefined };
    const others = credentials.filter(
      ({ key: _, ...other }) => !sameJson(other, stored),
    );
    return {
      nodes,
      credentials: [
        ...others,
        { ...stored, key: randomBytes(4).toString('hex') },
      ],
    };
  });
  return undefined;
}
