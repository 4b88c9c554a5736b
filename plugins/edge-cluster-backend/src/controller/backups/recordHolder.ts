import { holderOf } from '../../backups/ownerRecord';
import { clusterId, EdgeCluster } from '../../model/EdgeCluster';
import { runningBackup } from '../../model/operations';
import { withDefaults } from '../../model/specRules';
import { errorMessage } from '../../util/errorMessage';
import { hashOf } from '../../util/json';
import { sleep } from '../../util/timing';
import type { ClusterMemory } from '../ClusterMemory';
import type { BackupParts } from './Backups';

const RETRY_MS = 30_000;

/**
 * Tells the store of a new owner, so that the former one does not get the backups back once the cluster is gone.
 * Gives the hash of what the store knows.
 */
export function recordHolder(
  { store, host, settings }: BackupParts,
  cluster: EdgeCluster,
  memory: ClusterMemory,
): string | undefined {
  const { spec, status, metadata } = cluster;
  const known = status?.backups?.holderHash;
  const hasBackups = status?.lastBackup || spec.fromBackup?.keepIdentity;
  if (!store || !hasBackups || runningBackup(cluster)) {
    return known;
  }
  const holder = holderOf(
    withDefaults(spec, settings, host.config, status?.acceptedSpec),
  );
  const hash = hashOf(holder);
  if (hash === known) {
    return known;
  }
  const task = memory.tasks.run('holder', hash, async signal => {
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
