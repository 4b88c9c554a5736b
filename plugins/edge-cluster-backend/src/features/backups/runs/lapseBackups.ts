import type {
  AuditorService,
  LoggerService,
} from '@backstage/backend-plugin-api';
import { toError } from '@backstage/errors';
import { CONTROLLER_ACTOR } from '../../../hosts/changeEvents';
import { Hosts, objectsWithId, readerOf } from '../../../hosts/fleet';
import { isSafetyReason } from '../../../model/backupRules';
import { errorMessage } from '../../../util/errorMessage';
import { untilAborted } from '../../../util/timing';
import type { BackupStore } from '../store/BackupStore';
import type { Summary } from '../store/format';
import { lapsedBackups } from '../store/retention';
import { byCluster } from '../store/StoreIndex';

export interface LapseParts {
  store?: BackupStore;
  hosts: Hosts;
  auditor: AuditorService;
  logger: LoggerService;
}

async function remove(
  store: BackupStore,
  auditor: AuditorService,
  { id, cluster, clusterId }: Summary,
  signal: AbortSignal,
): Promise<void> {
  const change = `removed the backup ${id}, which has lapsed`;
  const event = await auditor.createEvent({
    eventId: 'lapse-backup',
    severityLevel: 'high',
    meta: { caller: CONTROLLER_ACTOR, cluster, clusterId, backup: id, change },
  });
  try {
    await store.remove(id, signal);
  } catch (error) {
    await event.fail({ error: toError(error) });
    throw error;
  }
  await event.success();
}

/** Removes the backups from before a restore, a delete or an expiry that have had their time. It is a task of the whole fleet, since a deleted cluster has no host. */
export async function lapseBackups(
  { store, hosts, auditor, logger }: LapseParts,
  signal: AbortSignal,
): Promise<void> {
  if (!store) {
    return;
  }
  const caches = [...hosts.values()].map(({ clusters }) => clusters);
  await untilAborted(
    Promise.all(caches.map(({ firstAttempt }) => firstAttempt)),
    signal,
  );
  for (const [id, entries] of byCluster(await store.list(undefined, signal))) {
    if (!entries.some(({ summary }) => isSafetyReason(summary.reason))) {
      continue;
    }
    const lapsed = lapsedBackups(entries, {
      safetyRetentionMs: store.settings.safetyRetentionMs,
      now: new Date(),
      // It may have been recovered on a host that cannot be listed.
      mayExist:
        caches.some(({ error }) => error) ||
        objectsWithId(hosts, id).length > 0,
      isBeingRead: backup => Boolean(readerOf(hosts, backup)),
    });
    try {
      for (const { summary } of lapsed) {
        // A recovery may have begun while the earlier ones were removed.
        if (lapsed.some(each => readerOf(hosts, each.summary.id))) {
          break;
        }
        await remove(store, auditor, summary, signal);
      }
    } catch (error) {
      signal.throwIfAborted();
      logger.warn(`Cannot remove a lapsed backup: ${errorMessage(error)}`, {
        cluster: entries[0].summary.cluster,
      });
    }
  }
}
