import { ClusterSpec } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { sameJson } from '../util/json';
import { quantityOf } from '../util/units';
import { StoredStatus } from './EdgeCluster';
import {
  ACCEPTED_FIELDS,
  type AcceptedSpec,
  fieldsWhere,
  pickFields,
} from './fieldPolicies';
import { invalid } from './invalid';
import { assertUpgrade } from './versions';

/** The reason of the condition that says that the host has refused to grow a volume. */
export const VOLUME_NOT_EXPANDABLE = 'VolumeNotExpandable';

export function acceptedPart(spec: AcceptedSpec): AcceptedSpec {
  return {
    ...pickFields(spec, ACCEPTED_FIELDS),
    ...(spec.workers?.shared && { workers: { shared: true } }),
  };
}

function assertKeepsNodes(spec: AcceptedSpec, from: AcceptedSpec): void {
  const wasShared = Boolean(from.workers?.shared);
  if (Boolean(spec.workers?.shared) !== wasShared) {
    throw invalid(
      'workers.shared',
      wasShared
        ? 'cannot be turned off. For workers or devices, create another cluster.'
        : 'can be turned on only at creation',
    );
  }
}

function assertStorageGrows(
  { storage }: AcceptedSpec,
  from: AcceptedSpec,
  status: StoredStatus | undefined,
): void {
  if (Boolean(storage.ephemeral) !== Boolean(from.storage.ephemeral)) {
    const was = JSON.stringify(from.storage);
    const wanted = storage.ephemeral ? 'ephemeral storage' : 'a volume';
    throw invalid('storage', `cannot be changed from ${was} to ${wanted}`);
  }
  // A size that the host has refused can be taken back.
  const isRefused = status?.conditions.some(
    ({ reason }) => reason === VOLUME_NOT_EXPANDABLE,
  );
  const least =
    (isRefused ? status?.datastore?.volumeSize : undefined) ??
    from.storage.size;
  if (storage.size && least && quantityOf(storage.size) < quantityOf(least)) {
    throw invalid(
      'storage.size',
      `must be at least ${least}, since a volume cannot shrink`,
    );
  }
}

/** Throws unless a cluster can go from one spec to the other. */
export function assertMayBecome(
  spec: AcceptedSpec,
  from: AcceptedSpec,
  status: StoredStatus | undefined,
): void {
  const changed = fieldsWhere({ change: 'never' }).find(
    field => !sameJson(spec[field], from[field]),
  );
  if (changed) {
    throw invalid(
      changed,
      from[changed] === undefined
        ? 'can be given only at creation'
        : `cannot be changed from ${JSON.stringify(from[changed])}`,
    );
  }
  assertKeepsNodes(spec, from);
  assertUpgrade(
    spec.version,
    status?.startedVersion ?? from.version,
    status?.version,
  );
  assertStorageGrows(spec, from, status);
}

/**
 * The spec that a change is compared with. That is the present spec, which the controller may act on at any moment,
 * unless the controller refuses it. Then it is the last accepted spec.
 */
export function startingPoint(
  present: ClusterSpec,
  status: StoredStatus | undefined,
): AcceptedSpec {
  const accepted = status?.acceptedSpec ?? present;
  try {
    assertMayBecome(present, accepted, status);
    return present;
  } catch {
    return accepted;
  }
}
