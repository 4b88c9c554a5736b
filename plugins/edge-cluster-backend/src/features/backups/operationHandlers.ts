import { randomBytes } from 'node:crypto';
import { ConflictError } from '@backstage/errors';
import {
  Cluster,
  invalidField,
  moveRequestSchema,
  parseInput,
  restoreRequestSchema,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { assertNoLoss } from '../../api/assertNoLoss';
import type { Caller } from '../../api/authorization/Caller';
import { FoundCluster } from '../../api/ClusterDirectory';
import { assertAvailable, onHost } from '../../api/hostErrors';
import { noteChange } from '../../api/noteChange';
import { RequestKey } from '../../api/RequestKey';
import type { Handlers } from '../../api/routing/Handlers';
import type { Settings } from '../../config/readSettings';
import type { Host } from '../../hosts/Host';
import { assertClearOfHost } from '../../hosts/knownRanges';
import { hasCondition, Kinds } from '../../kube/objects';
import { clusterIdOf } from '../../model/backupIds';
import {
  assertFitsBackup,
  noStore,
  safetyBackupOf,
} from '../../model/backupRules';
import { notOnOffer } from '../../model/invalid';
import { UNRECORDED_API_PORT } from '../../model/names';
import {
  OPERATION_REQUEST_ANNOTATION,
  operationOf,
  pendingRequest,
} from '../../model/operations';
import { withOwnVersions } from '../../model/ownVersions';
import { assertOffered } from '../../model/specRules';
import type { OperationRequest } from '../../model/storedWork';
import type { BackupParts } from './backupHandlers';
import {
  assertIdle,
  assertValidSpec,
  requestWork,
  type WriteOptions,
} from './requestWork';
import { assertBackupKeepsDevices } from './rotation/backupLosses';
import {
  assertMayRotate,
  assertRotationLosesNothing,
} from './rotation/rotationChecks';

interface Asked {
  request: Pick<OperationRequest, 'type' | 'backupId' | 'host' | 'skipBackup'>;
  key?: RequestKey;
  /** Completes "… asked to". */
  what: string;
  /** Called with the cluster as it is at the moment when the request is written. */
  authorize(cluster: Cluster): void;
}

function isRepeat({ object }: FoundCluster, key?: RequestKey): boolean {
  const last =
    pendingRequest(object)?.requestKey ?? object.status?.operationKey;
  return Boolean(key?.repeats(last));
}

function assertPossible(found: FoundCluster, settings: Settings): void {
  const { name, storage } = found.cluster;
  if (!settings.backups) {
    throw noStore();
  }
  assertIdle(found);
  assertValidSpec(found);
  if (storage.ephemeral) {
    throw new ConflictError(
      `The cluster "${name}" has ephemeral storage, so it has no volume to restore to. Create a cluster with fromBackup instead.`,
    );
  }
}

async function assertMayMove(
  parts: BackupParts,
  found: FoundCluster,
  target: Host,
): Promise<void> {
  const { cluster, object } = found;
  const { name, status } = cluster;
  if (target === found.host) {
    const rule = `"${name}" is on "${target.name}" already`;
    throw invalidField('move', 'host', rule);
  }
  assertPossible(found, parts.settings);
  // An upgrade whose new server cannot start here is finished on the new host.
  const isStranded =
    status.version !== undefined &&
    object.status?.appliedVersion === cluster.version &&
    !hasCondition(object, 'ServerReady');
  if (status.version !== cluster.version && !isStranded) {
    throw new ConflictError(`The cluster "${name}" is being upgraded`);
  }
  assertAvailable(target);
  const spec = { ...cluster, host: target.name };
  const settings = withOwnVersions(parts.settings, object);
  assertOffered(spec, settings, target.config);
  assertClearOfHost(spec, await onHost(target, target.addressRanges()));
  const namespace = { name: status.namespace };
  if (
    target.cached(name) ||
    (await onHost(target, target.client.get(Kinds.Namespace, namespace)))
  ) {
    throw new ConflictError(
      `The host "${target.name}" has a cluster named "${name}", or its namespace ${status.namespace}. If that is left from an earlier move, wait for it to go.`,
    );
  }
  await parts.hostService.assertCanRun({
    spec,
    settings,
    defaultApiPort: object.status?.defaultApiPort ?? UNRECORDED_API_PORT,
  });
}

/** Asks for restores, moves and rotations of keys, which the controller carries out. */
export function operationHandlers(
  parts: BackupParts,
): Handlers<'restoreCluster' | 'moveCluster' | 'rotateKeys'> {
  const { access, authorizer, backups, directory, hosts, limits, settings } =
    parts;

  async function ask(
    caller: Caller,
    found: FoundCluster,
    options: WriteOptions,
    { request, key, what, authorize }: Asked,
  ): Promise<FoundCluster> {
    const id = randomBytes(6).toString('hex');
    const after = await requestWork(directory, found, options, current => {
      authorize(current.cluster);
      key?.assertNotReusedOn(current.object);
      if (isRepeat(current, key)) {
        return undefined;
      }
      assertIdle(current);
      const [was, is] = [found.object.metadata, current.object.metadata];
      if (was.uid !== is.uid || was.generation !== is.generation) {
        throw new ConflictError(
          `The cluster "${is.name}" has just been changed. Try again.`,
        );
      }
      const startedAt = new Date().toISOString();
      const text = JSON.stringify({
        ...request,
        id,
        startedAt,
        requestKey: key?.stored,
      });
      return { [OPERATION_REQUEST_ANNOTATION]: text };
    });
    if (operationOf(after.object)?.id === id && !options.dryRun) {
      await noteChange(caller, after, {
        reason: `${request.type}Requested`,
        did: `asked to ${what}`,
      });
    }
    return after;
  }

  return {
    async restoreCluster({ caller, name, body, options }) {
      const { skipBackup } = options;
      const { backupId } = parseInput(restoreRequestSchema, body, 'restore');
      const found = await directory.find(name);
      const rightsFor = await authorizer.ask(caller, 'restore', 'update');
      const key = RequestKey.of(
        caller,
        options,
        ['Restore', name, backupId, Boolean(skipBackup)],
        backupId,
      );
      const authorize = (cluster: Cluster): void =>
        rightsFor(cluster).assert('restore');
      authorize(found.cluster);
      await key?.assertNotReused(directory);
      if (!isRepeat(found, key)) {
        assertPossible(found, settings);
        if (clusterIdOf(backupId) !== found.cluster.id) {
          const rule = `is not one of the backups of "${name}". To use another cluster's, create a cluster with fromBackup`;
          throw invalidField('restore', 'backupId', rule);
        }
        const backup = await backups.open(backupId);
        assertFitsBackup(found.cluster, backup.contents.spec);
        if (!options.acceptLoss) {
          await assertBackupKeepsDevices(parts, backup, name, found);
        }
      }
      const without = skipBackup ? ', without a backup first' : '';
      const { cluster, object } = await ask(caller, found, options, {
        request: { type: 'Restore', backupId, skipBackup },
        key,
        what: `restore the backup ${backupId}${without}`,
        authorize,
      });
      // A repeated request may find its own restore under way, which must not count as a reason to skip the safety backup.
      const status = object.status && { ...object.status, work: undefined };
      const idle = { ...object, status };
      const safetyBackup = safetyBackupOf(idle, settings, skipBackup);
      return { ...rightsFor(cluster).view(cluster), safetyBackup };
    },

    async moveCluster({ caller, name, body, options }) {
      const { host } = parseInput(moveRequestSchema, body, 'move');
      const found = await directory.find(name);
      const rightsFor = await authorizer.ask(
        caller,
        'move',
        'create',
        'update',
      );
      const key = RequestKey.of(caller, options, ['Move', name, host], host);
      const authorize = (cluster: Cluster): void => {
        const attempt = `move "${name}" to the host "${host}"`;
        rightsFor(cluster).assert('move');
        rightsFor({ ...cluster, host }).assert('move', attempt);
        rightsFor({ ...cluster, host }).assert('create', attempt);
      };
      authorize(found.cluster);
      await key?.assertNotReused(directory);
      if (isRepeat(found, key)) {
        return rightsFor(found.cluster).view(found.cluster);
      }
      const target = hosts.get(host);
      if (!target) {
        throw notOnOffer('host', host, hosts.keys());
      }
      await assertMayMove(parts, found, target);
      await assertNoLoss(access, found, { ...found.cluster, host }, options);
      const askToMove = (): Promise<FoundCluster> =>
        ask(caller, found, options, {
          request: { type: 'Move', host },
          key,
          what: `move the cluster to the host ${host}`,
          authorize,
        });
      const place = { name, owner: found.cluster.owner, host };
      const { cluster } = await limits.withRoom(place, askToMove, options);
      return rightsFor(cluster).view(cluster);
    },

    async rotateKeys({ caller, name, options }) {
      const found = await directory.find(name);
      const rightsFor = await authorizer.ask(caller, 'rotate', 'update');
      const key = RequestKey.of(caller, options, ['Rotation', name], 'keys');
      const authorize = (cluster: Cluster): void =>
        rightsFor(cluster).assert('rotate');
      authorize(found.cluster);
      await key?.assertNotReused(directory);
      if (!isRepeat(found, key)) {
        assertMayRotate(found);
        if (!options.acceptLoss) {
          await assertRotationLosesNothing(access, found);
        }
      }
      const { cluster } = await ask(caller, found, options, {
        request: { type: 'Rotation' },
        key,
        what: "rotate the cluster's keys",
        authorize,
      });
      return rightsFor(cluster).view(cluster);
    },
  };
}
