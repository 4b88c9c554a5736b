import { ConflictError } from '@backstage/errors';
import {
  Cluster,
  ClusterRequest,
  clusterRequestSchema,
  ClusterSpec,
  parseInput,
  parseQuantity,
  READ_ONLY_FIELDS,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { StandingIn } from '../../api/authorization/Authorizer';
import type { FoundCluster } from '../../api/ClusterDirectory';
import type { Settings } from '../../config/readSettings';
import type { Host } from '../../hosts/Host';
import { assertBackupsPossible } from '../../model/backupRules';
import type { EdgeCluster } from '../../model/EdgeCluster';
import {
  assertExpiryAllowed,
  hastensDeletion,
  withoutTtl,
} from '../../model/expiryRules';
import { invalid } from '../../model/invalid';
import { pendingRequest } from '../../model/operations';
import { withOwnVersions } from '../../model/ownVersions';
import {
  acceptedPart,
  assertMayBecome,
  startingPoint,
} from '../../model/specChanges';
import {
  assertMayHaveWorkers,
  mostWorkers,
  withDefaults,
  workersField,
} from '../../model/specRules';
import { isRecord, mergePatch } from '../../util/json';
import { changedFields } from './describeChange';
import { validateSpec } from './validateSpec';

const GUARD_FIELDS = ['owner', 'access', 'deletionProtection', 'expiresAt'];

export function parseRequest(
  body: unknown,
  now: number,
): Omit<ClusterRequest, 'ttl'> {
  const fields = isRecord(body)
    ? Object.fromEntries(
        Object.entries(body).filter(([key]) => !READ_ONLY_FIELDS.includes(key)),
      )
    : body;
  return withoutTtl(parseInput(clusterRequestSchema, fields, 'cluster'), now);
}

/** A count and autoscaling exclude each other, as do a time and a ttl, so a patch that sets one drops the other. */
function patched(cluster: Cluster, patch: unknown): unknown {
  const { workers, ttl } = isRecord(patch)
    ? patch
    : ({} as Record<string, unknown>);
  const { count, autoscale } = isRecord(workers)
    ? workers
    : ({} as Record<string, unknown>);
  const switches = cluster.workers.autoscale
    ? typeof count === 'number'
    : isRecord(autoscale);
  const dropped = {
    ...(switches && { workers: null }),
    ...(typeof ttl === 'string' && { expiresAt: null }),
  };
  return mergePatch(mergePatch(cluster, dropped), patch);
}

function bytesOf({ storage }: ClusterSpec): number {
  return Number(parseQuantity(storage.size ?? '0'));
}

/** A limit that has been lowered holds only for what a request raises. */
export function assertAllowed(
  name: string,
  spec: ClusterSpec,
  settings: Settings,
  host: Host,
  before?: ClusterSpec,
): void {
  const { maxWorkers, maxStorageSize } = settings.limits;
  if (
    mostWorkers(spec) > Math.max(maxWorkers, before ? mostWorkers(before) : 0)
  ) {
    throw invalid(workersField(spec), `must be at most ${maxWorkers}`);
  }
  if (
    bytesOf(spec) >
    Math.max(
      Number(parseQuantity(maxStorageSize)),
      before ? bytesOf(before) : 0,
    )
  ) {
    throw invalid('storage.size', `must be at most ${maxStorageSize}`);
  }
  validateSpec(spec, settings, host.config);
  assertBackupsPossible(spec, settings, before);
}

/** A cluster that is being filled may need a change in order to come up, so only those that have something to go back to are held. */
function assertSettled(object: EdgeCluster): void {
  const { work, operation } = object.status ?? {};
  const running =
    pendingRequest(object) ??
    (work?.kind === 'restore' || work?.kind === 'leave'
      ? operation
      : undefined);
  if (running) {
    throw new ConflictError(
      `The cluster "${
        object.metadata.name
      }" has a ${running.type.toLowerCase()} under way. Until that ends, only ${GUARD_FIELDS.join(
        ', ',
      )} can change.`,
    );
  }
}

/** The spec that a patch gives, once it has been checked and authorised. */
export function patchedSpec(
  { host, object, cluster }: FoundCluster,
  patch: unknown,
  rightsFor: StandingIn,
  settings: Settings,
): ClusterSpec {
  const now = Date.now();
  rightsFor(cluster).assert('update');
  // Protection holds back a delete that was made on the host, and can still be lifted.
  if (object.metadata.deletionTimestamp && !cluster.deletionProtection) {
    throw new ConflictError(`The cluster "${cluster.name}" is being deleted`);
  }
  const { name, ...input } = parseRequest(patched(cluster, patch), now);
  if (name !== cluster.name) {
    throw invalid('name', `cannot be changed from "${cluster.name}"`);
  }
  const from = startingPoint(cluster, object.status);
  const spec = withDefaults(input, settings, host.config, acceptedPart(from));
  const after = rightsFor({ name, ...spec });
  if (spec.owner === cluster.owner) {
    after.assert('update', `change "${name}" in this way`);
  } else {
    after.assert('update', `give "${name}" to ${spec.owner}`);
    after.assert('create', `give "${name}" to ${spec.owner}`);
  }
  if (hastensDeletion(cluster, spec)) {
    after.assert('delete', `have "${name}" deleted by its expiry`);
  }
  assertMayBecome(spec, from, object.status);
  assertExpiryAllowed(spec, cluster, settings, now);
  // Access and life must stay in hand even where the cluster uses config that has gone.
  if (
    changedFields(cluster, spec).some(field => !GUARD_FIELDS.includes(field))
  ) {
    assertSettled(object);
    assertAllowed(name, spec, withOwnVersions(settings, object), host, cluster);
  } else if (spec.owner !== cluster.owner) {
    assertMayHaveWorkers(spec, host.config);
  }
  return spec;
}
