import {
  LONG_STALL_MS,
  type NotReady,
  stalled,
  waiting,
} from '../../../engine/results';
import { copyHistory } from '../../../hosts/history';
import type { Host } from '../../../hosts/Host';
import { ignoreStatus } from '../../../kube/KubeApiError';
import { hasCondition } from '../../../kube/objects';
import { newBackupId } from '../../../model/backupIds';
import {
  deviceUpgradesAnnotation,
  deviceUpgradesOf,
} from '../../../model/deviceUpgrades';
import {
  EDGE_CLUSTER,
  EdgeCluster,
  FINALIZER,
  originOf,
} from '../../../model/EdgeCluster';
import { ARRIVING_ANNOTATION, isArriving } from '../../../model/operations';
import {
  revocationsAnnotation,
  revocationsOf,
} from '../../../model/revocations';
import { errorMessage } from '../../../util/errorMessage';
import { takeBackup } from '../runs/takeBackup';
import {
  End,
  next,
  Stage,
  type StageContext,
  storeOf,
} from '../operations/Stage';
import { BACKUP_TASK } from '../runs/backupRuns';
import {
  originAnnotation,
  polling,
  targetProgress,
  withTarget,
} from './moveTarget';

// A move has two objects: the source, on the former host, and its copy, on the target host. The source decides
// everything, and tells the copy through annotations. Until the switch the copy is "arriving": it is in no list,
// and no Service leads to its servers.
//
//   Source      What happens                                    Copy (targetStages.ts)
//   Inviting    The copy is made, and gets an address           Awaiting
//   Freezing    The source's servers and workers stop           Awaiting
//   Copying     A backup is taken                               Awaiting
//   Verifying   The copy restores it, and starts its servers    Staging, Stopping, Starting, Arrived
//   Switching   The name moves, and the copy stops arriving     Arrived
//   Leaving     Once the copy has served, the source is deleted Starting, Cleaning
//
// Before Switching, any failure rolls back: the source starts again without asking the target, and the copy
// deletes itself. From Switching on, the source stays stopped, so that the two never both take writes. The one
// exception is a copy that is seen being deleted while still arriving, which has never served.

const STOP_STALL_MS = 120_000;
const BACKUP_STALL_MS = 60 * 60_000;
// The copy's restore gets extra time for a transfer as slow as this.
const SLOW_BYTES_PER_MS = 1_000;

const FROZEN = {
  mode: 'Frozen',
  stops: [['worker', 'server']],
} satisfies Partial<Stage>;
const SERVERS_RESTARTED = stalled(
  'ServersRestarted',
  'Someone has started its servers.',
);

function rollBack(_context: StageContext, cause: string): End {
  return {
    outcome: 'end',
    phase: 'Failed',
    message: `The move has failed, and the cluster stays on its host with all its data. ${cause}`,
  };
}

/** An address can take minutes, so the copy gets one while the source still serves. */
const Inviting: Stage = {
  message: 'Preparing the new host.',
  mode: 'Running',
  run: context =>
    withTarget(context, async ({ target, copy }) => {
      if (copy) {
        return hasCondition(copy, 'EndpointReady') &&
          !copy.metadata.deletionTimestamp
          ? next('Freezing', { stoppedAt: new Date().toISOString() })
          : targetProgress({ target, copy }, LONG_STALL_MS);
      }
      const { name, spec } = context.plan;
      const annotations = {
        ...originAnnotation(context),
        ...revocationsAnnotation(revocationsOf(context.cluster)),
        [ARRIVING_ANNOTATION]: 'true',
      };
      await target.client.create(
        target.clusterManifest(
          { name, annotations, finalizers: [FINALIZER] },
          { ...spec, host: target.name, deletionProtection: false },
        ),
      );
      return polling(waiting('TargetPreparing', Inviting.message));
    }),
  giveUp: rollBack,
};

const Freezing: Stage = {
  ...FROZEN,
  message: 'Stopping writes.',
  run: async ({ podLeft, plan }) =>
    podLeft
      ? waiting(
          'Stopping',
          `Stopping writes: waiting for ${podLeft} to stop.`,
          STOP_STALL_MS,
        )
      : {
          ...next('Copying'),
          operation: { backupId: newBackupId(plan.id, new Date()) },
        },
  giveUp: rollBack,
};

const Copying: Stage = {
  ...FROZEN,
  message: 'Taking the snapshot.',
  async run(context) {
    const { host, objects, cluster, plan, runtime, operation, work } = context;
    if (context.podLeft) {
      return SERVERS_RESTARTED;
    }
    const id = String(operation.backupId);
    const run = {
      id,
      reason: 'Move',
      createdAt: String(work.stoppedAt),
    } as const;
    const job = {
      store: storeOf(context),
      host,
      objects,
      cluster,
      spec: plan.spec,
      run,
    };
    const task = runtime.tasks.run(BACKUP_TASK, id, signal =>
      takeBackup(job, signal),
    );
    if (task.state === 'done') {
      return {
        ...next('Verifying'),
        status: { lastBackup: { id, completedAt: task.result.completedAt } },
      };
    }
    return task.state === 'failed'
      ? stalled(
          'BackupFailed',
          `Its backup has failed: ${errorMessage(task.error)}`,
        )
      : waiting('BackingUp', Copying.message, BACKUP_STALL_MS);
  },
  giveUp: rollBack,
};

const Verifying: Stage = {
  ...FROZEN,
  message: 'Restoring on the new host.',
  async run(context) {
    if (context.podLeft) {
      return SERVERS_RESTARTED;
    }
    return withTarget(context, async ({ target, copy }) => {
      if (copy && !originOf(copy)?.request.backupId) {
        await target.annotate(copy, originAnnotation(context));
      }
      const isRestored =
        copy?.status?.work?.stage === 'Arrived' &&
        hasCondition(copy, 'ServerReady') &&
        !copy.metadata.deletionTimestamp;
      const transferMs = Math.ceil(
        (context.status.datastore?.sizeBytes ?? 0) / SLOW_BYTES_PER_MS,
      );
      return isRestored
        ? next('Switching')
        : targetProgress({ target, copy }, LONG_STALL_MS + transferMs);
    });
  },
  giveUp: rollBack,
};

/** The copy may have taken writes before it went, so the source must neither serve again nor delete itself. */
function copyHasGone({ name }: Host): NotReady {
  return stalled(
    'TargetDeleted',
    `The new copy on the host "${name}" has gone during the switch. Delete this object with kubectl, and recover the cluster from its newest backup.`,
  );
}

/** Opens the copy to clients. It gets the present spec and revocations, since access may have changed during the move. */
async function openCopy(
  { cluster, plan, host: source }: StageContext,
  target: Host,
  copy: EdgeCluster,
): Promise<boolean> {
  await copyHistory(
    { host: source, object: cluster },
    { host: target, object: copy },
  );
  const { [ARRIVING_ANNOTATION]: _, ...others } =
    copy.metadata.annotations ?? {};
  const annotations = {
    ...others,
    ...deviceUpgradesAnnotation(deviceUpgradesOf(cluster)),
    ...revocationsAnnotation(revocationsOf(cluster)),
  };
  const manifest = target.clusterManifest(
    { ...copy.metadata, annotations },
    { ...plan.spec, host: target.name },
  );
  const opened = await ignoreStatus(
    409,
    target.client.replace<EdgeCluster>(manifest),
  );
  if (opened) {
    target.clusters.observe(opened);
  }
  return Boolean(opened);
}

const Switching: Stage = {
  ...FROZEN,
  message: 'Switching to the new host.',
  run: context =>
    withTarget(context, async ({ target, copy }) => {
      if (!copy) {
        return copyHasGone(target);
      }
      // A copy that is deleted while it is still arriving has never taken a write.
      if (copy.metadata.deletionTimestamp && isArriving(copy)) {
        return rollBack(context, targetProgress({ target, copy }, 0).message);
      }
      await context.nameClaims.handOver(
        context.plan.name,
        context.host,
        target,
        copy.metadata.uid,
      );
      return !isArriving(copy) || (await openCopy(context, target, copy))
        ? next('Leaving')
        : polling(waiting('Switching', Switching.message));
    }),
};

/** Whether the copy has served, or its owner has deleted it. */
function hasTakenOver(copy: EdgeCluster): boolean {
  const { work, apiFirstUpAt } = copy.status ?? {};
  const hasArrived = work?.kind !== 'arrive' || work.stage === 'Cleaning';
  return (
    !isArriving(copy) &&
    Boolean(copy.metadata.deletionTimestamp || (apiFirstUpAt && hasArrived))
  );
}

const Leaving: Stage = {
  ...FROZEN,
  message: 'Waiting for the cluster to answer on the new host.',
  run: context =>
    withTarget(context, async ({ target, copy }) => {
      const { host, cluster, plan } = context;
      if (!copy) {
        return copyHasGone(target);
      }
      if (hasTakenOver(copy)) {
        // The copy has the protection now, and the former host may refuse to delete a protected object.
        if (plan.spec.deletionProtection) {
          await host.client.patch(host.clusterPath(plan.name), {
            metadata: { uid: cluster.metadata.uid },
            spec: { deletionProtection: false },
          });
        }
        await host.client.delete(EDGE_CLUSTER, cluster.metadata);
      }
      return polling(waiting('Leaving', Leaving.message));
    }),
};

export const sourceStages = {
  Inviting,
  Freezing,
  Copying,
  Verifying,
  Switching,
  Leaving,
};
