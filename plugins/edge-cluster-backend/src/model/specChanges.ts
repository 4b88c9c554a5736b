import {
  ClusterSpec,
  parseQuantity,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { sameJson } from '../util/json';
import { AcceptedSpec, acceptedSpecSchema, StoredStatus } from './EdgeCluster';
import { invalid } from './invalid';
import { assertUpgrade } from './versions';

/** The reason of a condition: the host has refused to grow a volume. */
export const VOLUME_NOT_EXPANDABLE = 'VolumeNotExpandable';

const FIXED_FIELDS = ['host', 'distribution', 'network', 'fromBackup'] as const;

export function acceptedPart(spec: AcceptedSpec): AcceptedSpec {
  return Object.fromEntries(
    acceptedSpecSchema.keyof().options.map(field => [field, spec[field]]),
  ) as AcceptedSpec;
}

function assertStorageGrows(
  { storage }: AcceptedSpec,
  from: AcceptedSpec,
  status: StoredStatus | undefined,
): void {
  if (Boolean(storage.ephemeral) !== Boolean(from.storage.ephemeral)) {
    throw invalid(
      'storage',
      `cannot be changed from ${JSON.stringify(from.storage)} to ${
        storage.ephemeral ? 'ephemeral storage' : 'a volume'
      }`,
    );
  }
  // A size that the host has refused can be taken back.
  const isRefused = status?.conditions.some(
    ({ reason }) => reason === VOLUME_NOT_EXPANDABLE,
  );
  const least =
    (isRefused ? status?.datastore?.volumeSize : undefined) ??
    from.storage.size;
  if (
    Number(parseQuantity(storage.size ?? '')) <
    Number(parseQuantity(least ?? ''))
  ) {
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
  const changed = FIXED_FIELDS.find(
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
  assertUpgrade(
    spec.version,
    status?.startedVersion ?? from.version,
    status?.version,
  );
  assertStorageGrows(spec, from, status);
}

/** What a change starts from: the present spec, which the controller may act on at any moment, unless it is one that it refuses. */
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
