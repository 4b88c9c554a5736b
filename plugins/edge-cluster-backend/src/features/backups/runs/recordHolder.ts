import { Holder, holderOf } from '../store/ownerRecord';
import { clusterId, EdgeCluster } from '../../../model/EdgeCluster';
import {
  hasDeparted,
  isArriving,
  runningBackup,
} from '../../../model/operations';
import { revocationsOf } from '../../../model/revocations';
import { withDefaults } from '../../../model/specRules';
import { errorMessage } from '../../../util/errorMessage';
import { hashOf } from '../../../util/json';
import { deadline, sleep } from '../../../util/timing';
import type { ClusterRuntime } from '../../../engine/ClusterRuntime';
import type { BackupParts } from './BackupRuns';

const RETRY_MS = 30_000;
const LAST_TRY_MS = 10_000;

function unrecordedHolder(
  { host, settings }: BackupParts,
  cluster: EdgeCluster,
): Holder | undefined {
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
  const holder = {
    ...holderOf(
      withDefaults(spec, settings, host.config, status?.acceptedSpec),
    ),
    retiredNodes: isUninformed ? undefined : revocationsOf(cluster).nodes,
  };
  return hashOf(holder) === status?.backups?.holderHash ? undefined : holder;
}

/** For a cluster that is about to go. A store that is down does not hold it back. */
export async function recordLastHolder(
  parts: BackupParts,
  cluster: EdgeCluster,
): Promise<void> {
  try {
    const holder = unrecordedHolder(parts, cluster);
    if (holder && !isArriving(cluster) && !hasDeparted(cluster)) {
      const signal = deadline(LAST_TRY_MS, 'the store is too slow');
      await parts.store?.recordHolder(clusterId(cluster), holder, signal);
    }
  } catch (error) {
    parts.host.logger.warn(
      `Cannot record the last owner: ${errorMessage(error)}`,
      {
        cluster: cluster.metadata.name,
      },
    );
  }
}

/**
 * Tells the store of a new owner, so that the former one does not get the backups back once the cluster is gone,
 * and of retired devices, so that a recovery from an earlier backup does not let them in.
 * Gives the hash of what the store knows.
 */
export function recordHolder(
  parts: BackupParts,
  cluster: EdgeCluster,
  runtime: ClusterRuntime,
): string | undefined {
  const { store, host } = parts;
  const { status, metadata } = cluster;
  const holder = unrecordedHolder(parts, cluster);
  if (!store || !holder || runningBackup(cluster)) {
    return status?.backups?.holderHash;
  }
  const hash = hashOf(holder);
  const task = runtime.tasks.run('holder', hash, async signal => {
    for (;;) {
      signal.throwIfAborted();
      try {
        return await store.recordHolder(clusterId(cluster), holder, signal);
      } catch (error) {
        host.logger.warn(`Cannot record the owner: ${errorMessage(error)}`, {
          cluster: metadata.name,
        });
        await sleep(RETRY_MS, signal);
      }
    }
  });
  return task.state === 'done' ? hash : undefined;
}
