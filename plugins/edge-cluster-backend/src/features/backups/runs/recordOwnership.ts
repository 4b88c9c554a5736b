import { logWarning } from '../../../engine/ReconcileContext';
import { Ownership, ownershipOf } from '../store/ownerRecord';
import { clusterId, EdgeCluster } from '../../../model/EdgeCluster';
import {
  hasDeparted,
  isArriving,
  runningBackup,
} from '../../../model/operations';
import { revocationsOf } from '../../../model/revocations';
import { withDefaults } from '../../../model/specRules';
import { hashOf } from '../../../util/json';
import { deadline, sleep } from '../../../util/timing';
import type { BackupContext } from './backupRuns';

const RETRY_MS = 30_000;
const LAST_TRY_MS = 10_000;

/** What the store has yet to be told of the cluster, if anything. */
export function unrecordedOwnership(
  { host, settings }: Pick<BackupContext, 'host' | 'settings'>,
  cluster: EdgeCluster,
): Ownership | undefined {
  const { spec, status } = cluster;
  const mayHaveBackups =
    status?.lastBackup ||
    status?.backups?.runs.length ||
    spec.fromBackup?.keepIdentity;
  if (!mayHaveBackups) {
    return undefined;
  }
  // A recovery has yet to read its retired devices from the store, and must not erase them there.
  const isUninformed =
    spec.fromBackup?.keepIdentity &&
    (!status?.operation ||
      (status.work?.kind === 'recover' && status.work.stage === 'Staging'));
  const ownership = {
    ...ownershipOf(
      withDefaults(spec, settings, host.config, status?.acceptedSpec),
    ),
    retiredNodes: isUninformed ? undefined : revocationsOf(cluster).nodes,
    ...(status?.keysRotatedAt && { keysRotatedAt: status.keysRotatedAt }),
  };
  return hashOf(ownership) === status?.backups?.holderHash
    ? undefined
    : ownership;
}

/** Records the owner of a cluster that is about to be removed. A store that is down does not hold the removal back. */
export async function recordLastOwnership(
  context: BackupContext,
  cluster: EdgeCluster,
): Promise<void> {
  try {
    const ownership = unrecordedOwnership(context, cluster);
    if (ownership && !isArriving(cluster) && !hasDeparted(cluster)) {
      const signal = deadline(LAST_TRY_MS, 'the store is too slow');
      await context.store?.recordOwnership(
        clusterId(cluster),
        ownership,
        signal,
      );
    }
  } catch (error) {
    logWarning(context.host, cluster, 'Cannot record the last owner', error);
  }
}

/**
 * Tells the store of a new owner, so that the former one does not get the backups back once the cluster is gone,
 * and of retired devices and rotated-out keys, so that a recovery from an earlier backup does not let them in.
 * Gives the hash of what the store knows.
 */
export function recordOwnership(
  context: BackupContext,
  cluster: EdgeCluster,
): string | undefined {
  const { store, host, runtime } = context;
  const { status } = cluster;
  const ownership = unrecordedOwnership(context, cluster);
  if (!store || !ownership || runningBackup(cluster)) {
    return status?.backups?.holderHash;
  }
  const hash = hashOf(ownership);
  const task = runtime.tasks.run('holder', hash, async signal => {
    for (;;) {
      signal.throwIfAborted();
      try {
        return await store.recordOwnership(
          clusterId(cluster),
          ownership,
          signal,
        );
      } catch (error) {
        logWarning(host, cluster, 'Cannot record the owner', error);
        await sleep(RETRY_MS, signal);
      }
    }
  });
  return task.state === 'done' ? hash : undefined;
}
