import { ConflictError } from '@backstage/errors';
import {
  Cluster,
  clusterRequestSchema,
  ClusterSpec,
  parseInput,
  READ_ONLY_FIELDS,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { z } from 'zod';
import type { RightsFor } from '../../api/authorization/Authorizer';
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
import { fieldsWhere, type SpecField } from '../../model/fieldPolicies';
import { invalid } from '../../model/invalid';
import { pendingRequest } from '../../model/operations';
import { withOwnVersions } from '../../model/ownVersions';
import {
  acceptedPart,
  assertMayBecome,
  startingPoint,
} from '../../model/specChanges';
import {
  assertMayHaveNodes,
  isPaused,
  mostWorkers,
  storageBytes,
  withDefaults,
  workersField,
} from '../../model/specRules';
import { isRecord, mergePatch, valueAt } from '../../util/json';
import { checkEntries } from '../access';
import { changedFields } from './describeChange';
import { validateSpec } from './validateSpec';

const ALWAYS_CHANGEABLE: SpecField[] = fieldsWhere({ change: 'always' });

/** The fields that only answers have. A request may carry them, so that an answer can be sent back. */
const IGNORED_FIELDS = [...READ_ONLY_FIELDS, 'created'];

export function parseBody<Schema extends z.ZodType>(
  schema: Schema,
  body: unknown,
): z.output<Schema> {
  const fields = isRecord(body)
    ? Object.fromEntries(
        Object.entries(body).filter(([key]) => !IGNORED_FIELDS.includes(key)),
      )
    : body;
  return parseInput(schema, fields, 'cluster');
}

/** A worker count, autoscaling and shared nodes exclude each other, as do `expiresAt` and `ttl`, so a patch that sets one drops the other. */
function patched(cluster: Cluster, patch: unknown): unknown {
  const switchesWorkers = cluster.workers.autoscale
    ? typeof valueAt(patch, 'workers.count') === 'number'
    : isRecord(valueAt(patch, 'workers.autoscale'));
  const asksToShare = valueAt(patch, 'workers.shared') === true;
  const dropped = {
    ...((switchesWorkers || asksToShare) && { workers: null }),
    ...(typeof valueAt(patch, 'ttl') === 'string' && { expiresAt: null }),
  };
  return mergePatch(mergePatch(cluster, dropped), patch);
}

/** Validates a requested spec, and holds it to the config's limits. A cluster that is already above a lowered limit may stay there. */
export function assertAllowed(
  spec: ClusterSpec,
  settings: Settings,
  host: Host,
  before?: ClusterSpec,
): void {
  const { maxWorkers, maxStorageSize } = settings.limits;
  const exceeds = (limit: number, amount: typeof mostWorkers): boolean =>
    amount(spec) > Math.max(limit, before ? amount(before) : 0);
  if (exceeds(maxWorkers, mostWorkers)) {
    throw invalid(workersField(spec), `must be at most ${maxWorkers}`);
  }
  if (exceeds(settings.maxStorageBytes, storageBytes)) {
    throw invalid('storage.size', `must be at most ${maxStorageSize}`);
  }
  validateSpec(spec, settings, host.config);
  // validateSpec exempts sleeping and warm clusters, which a create or a new owner must not rely on.
  if (!isPaused(spec) || spec.owner !== before?.owner) {
    assertMayHaveNodes(spec, host.config);
  }
  assertBackupsPossible(spec, settings, before);
}

/** Refuses a change during a restore in place, a move or a rotation. A clone or a recovery is exempt, because it may need a change in order to come up. */
function assertNoOperation(object: EdgeCluster): void {
  const { work, operation } = object.status ?? {};
  const running =
    pendingRequest(object) ??
    (work && ['restore', 'leave', 'rotate'].includes(work.kind)
      ? operation
      : undefined);
  if (running) {
    const operationName = running.type.toLowerCase();
    const fields = ALWAYS_CHANGEABLE.join(', ');
    throw new ConflictError(
      `The cluster "${object.metadata.name}" has a ${operationName} under way. Until that ends, only ${fields} can change.`,
    );
  }
}

/** The spec that a patch gives, checked and authorised. The caller must already have the right to update the cluster. */
export function patchedSpec(
  { host, object, cluster }: FoundCluster,
  patch: unknown,
  rightsFor: RightsFor,
  settings: Settings,
): ClusterSpec {
  const now = Date.now();

  // Deletion protection holds back a `kubectl delete`, so a patch must still be able to lift it.
  if (object.metadata.deletionTimestamp && !cluster.deletionProtection) {
    throw new ConflictError(`The cluster "${cluster.name}" is being deleted`);
  }
  const { name, ...input } = withoutTtl(
    parseBody(clusterRequestSchema, patched(cluster, patch)),
    now,
  );
  if (name !== cluster.name) {
    throw invalid('name', `cannot be changed from "${cluster.name}"`);
  }
  const from = startingPoint(cluster, object.status);
  const spec = withDefaults(input, settings, host.config, acceptedPart(from));
  const after = rightsFor({ name, ...spec });
  if (spec.owner === cluster.owner) {
    after.assert('update', `change "${name}" in this way`);
  } else {
    after.assertAt('owner', 'update', `give "${name}" to ${spec.owner}`);
    after.assertAt('owner', 'create', `give "${name}" to ${spec.owner}`);
  }
  if (hastensDeletion(cluster, spec)) {
    after.assertAt(
      'expiresAt',
      'delete',
      `have "${name}" deleted by its expiry`,
    );
  }
  assertMayBecome(spec, from, object.status);
  assertExpiryAllowed(spec, cluster, settings, now);
  // Access, protection and expiry must stay changeable even if the cluster uses config that has been removed.
  if (
    changedFields(cluster, spec).some(
      field => !ALWAYS_CHANGEABLE.includes(field),
    )
  ) {
    assertNoOperation(object);
    assertAllowed(spec, withOwnVersions(settings, object), host, cluster);
  } else if (spec.owner !== cluster.owner) {
    assertMayHaveNodes(spec, host.config);
  }
  return checkEntries(spec, after, host.config, cluster);
}
