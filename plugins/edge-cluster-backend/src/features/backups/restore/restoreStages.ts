import { parseQuantity } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { DATA_VOLUME } from '../../../distributions/common/containers';
import { quotaBytes } from '../../../distributions/common/resources';
import {
  isUsable,
  type NotReady,
  stalled,
  waiting,
} from '../../../engine/results';
import { Kinds } from '../../../kube/objects';
import { newBackupId } from '../../../model/backupIds';
import { noBackupSince } from '../../../model/backupRules';
import { setOf } from '../../../engine/workloads/pods';
import type { Work } from '../../../model/storedWork';
import { hasMadeKeys } from '../rotation/keysAfterRotation';
import { endOfMove } from '../move/targetStages';
import {
  keepSharedNode,
  reissueLegacyTokens,
  removeUnusedVolumes,
  restartUnknownWorkers,
} from './afterRestore';
import { fillVolume, removeRestorePod } from './fillVolume';
import {
  blockerOf,
  downtimeOf,
  End,
  Next,
  next,
  Stage,
  type StageContext,
  type StageResult,
} from '../operations/Stage';

// A restore goes Staging, Saving, Stopping, Starting, Cleaning. The backup is put on a new volume while the
// cluster serves, and the former volume is kept until the servers answer on the new one. If they do not,
// Reverting goes back to it. A clone, a recovery and the target of a move use the same stages to fill a new
// cluster, without Saving and Reverting, since they have no former data.

const BACKUP_STALL_MS = 60 * 60_000;

function isInPlace({ work }: Pick<StageContext, 'work'>): boolean {
  return work.kind === 'restore';
}

function newVolume(context: StageContext): string {
  return isInPlace(context)
    ? `${DATA_VOLUME}-${context.operation.id.slice(0, 8)}`
    : DATA_VOLUME;
}

function revert(context: StageContext, failure: string): Next | undefined {
  return isInPlace(context) ? next('Reverting', { failure }) : undefined;
}

function toStopping(context: StageContext, noBackup?: string): Next {
  const { status, plan, work } = context;
  return next('Stopping', {
    former: {
      dataVolume: plan.dataVolume,
      members: status.datastore?.members ?? 1,
    },
    ...(isInPlace(context) && {
      stoppedAt: work.stoppedAt ?? new Date().toISOString(),
    }),
    noBackup,
  });
}

/** Once the control plane has stopped, points the datastore at other volumes, and goes on to `stage`. */
async function switchVolumes(
  context: StageContext,
  stage: Work['stage'],
  dataVolume: string,
  members: number,
): Promise<StageResult> {
  const { podLeft, objects, plan } = context;
  const isRestorePodGone = await removeRestorePod(context);
  const set = await setOf(context, 'datastore');
  // A StatefulSet cannot change its volumes, so it is deleted once its pods have gone.
  if (set && !podLeft) {
    await objects.remove(Kinds.StatefulSet, set.metadata);
  }
  if (podLeft || set || !isRestorePodGone) {
    return waiting(
      'Stopping',
      `Waiting for ${podLeft ?? 'the last pods'} to stop.`,
    );
  }
  // Recording the members keeps an empty volume from starting a new etcd.
  const datastore = {
    members,
    ready: 0,
    quotaBytes: quotaBytes(parseQuantity(plan.spec.storage.size ?? '')),
  };
  return { ...next(stage), status: { dataVolume, datastore } };
}

const Staging: Stage = {
  message: 'Checking the backup.',
  mode: work => (isInPlace({ work }) ? 'Running' : 'Frozen'),
  async run(context) {
    const { work, results } = context;
    const backup =
      context.outputs.backup ??
      (blockerOf(context, 'BackupOpened') as NotReady);
    const wait =
      'outcome' in backup
        ? backup
        : blockerOf(context, 'IdentityReady') ??
          (await fillVolume(context, backup, newVolume(context)));
    if (wait) {
      return wait;
    }
    // The backup may have given the cluster its lost keys back, and the present data can then be backed up after all.
    const isReadable =
      !work.noBackup || isUsable(results.get('DatastoreReady'));
    return isInPlace(context) && !work.skipBackup && isReadable
      ? next('Saving', { stoppedAt: new Date().toISOString() })
      : toStopping(context, work.noBackup);
  },
  giveUp: (context, failure) =>
    isInPlace(context) ? next('Cleaning', { failure }) : undefined,
};

/** With the servers stopped, the backup has every acknowledged write. reconcileBackups takes it, once this stage has named it. */
const Saving: Stage = {
  message: 'Backing up the present data.',
  mode: 'Frozen',
  stops: [['server']],
  async run(context) {
    const { podLeft, operation, status, plan } = context;
    if (podLeft) {
      return waiting(
        'Stopping',
        `Stopping writes: waiting for ${podLeft} to stop.`,
      );
    }
    if (!operation.safetyBackupId) {
      return {
        ...next('Saving'),
        operation: { safetyBackupId: newBackupId(plan.id, new Date()) },
      };
    }
    const { phase, message, isTooBroken } =
      status.backups?.runs.find(({ id }) => id === operation.safetyBackupId) ??
      {};
    if (isTooBroken) {
      return {
        ...toStopping(context, noBackupSince(String(message)).message),
        operation: { safetyBackupId: undefined },
      };
    }
    if (phase === 'Failed') {
      return stalled(
        'BackupFailed',
        `That data could not be backed up first. To go without, restore again with skipBackup. The cause: ${message}`,
      );
    }
    return phase === 'Completed'
      ? toStopping(context)
      : waiting('BackingUp', Saving.message, BACKUP_STALL_MS);
  },
  giveUp: (_, failure) => ({
    ...next('Cleaning', { failure }),
    operation: { safetyBackupId: undefined },
  }),
};

const Stopping: Stage = {
  message: 'Changing over to the restored data.',
  mode: 'Frozen',
  stops: [['server'], ['datastore']],
  run: context => switchVolumes(context, 'Starting', newVolume(context), 1),
  giveUp: revert,
};

const Starting: Stage = {
  message: 'Starting the servers on the restored data.',
  mode: 'ControlPlaneOnly',
  async run(context) {
    const { work, plan } = context;
    const blocker = blockerOf(context, 'ServerReady');
    if (blocker || plan.isClosed) {
      return blocker ?? next('Arrived');
    }
    const downtimeSeconds = downtimeOf(work);
    await (work.kind === 'clone'
      ? Promise.all([reissueLegacyTokens(context), keepSharedNode(context)])
      : restartUnknownWorkers(context));
    return { ...next('Cleaning'), operation: { downtimeSeconds } };
  },
  giveUp: revert,
};

const Reverting: Stage = {
  message: 'Going back to the former data.',
  mode: 'Frozen',
  stops: [['server'], ['datastore']],
  run(context) {
    const { dataVolume = DATA_VOLUME, members = 1 } = context.work.former ?? {};
    return switchVolumes(context, 'Cleaning', dataVolume, members);
  },
};

function endOfRestore(context: StageContext): End {
  const { work, operation, plan } = context;
  const { kind, failure, noBackup } = work;
  if (failure) {
    const halfRotated = hasMadeKeys(context)
      ? ' It has new keys, so rotate the keys to make that data fit them.'
      : '';
    return {
      outcome: 'end',
      phase: 'Failed',
      message: `The restore has failed, and the cluster keeps its former data.${halfRotated} ${failure}`,
    };
  }
  const sentences = [
    `The cluster has the data of the backup ${operation.backupId}.`,
    kind !== 'clone' && 'Every kubeconfig and join token has been revoked.',
    hasMadeKeys(context) &&
      'No backup held the keys of its last rotation, so it has new ones, and any devices must enrol again.',
    plan.spec.workers.shared &&
      (isInPlace({ work })
        ? 'Its pods start again, and their volumes are as they were just before the restore.'
        : 'Its pods start with empty volumes.'),
    operation.safetyBackupId
      ? `Its former data is in the backup ${operation.safetyBackupId}.`
      : noBackup,
  ];
  return {
    outcome: 'end',
    phase: 'Completed',
    message: sentences.filter(Boolean).join(' '),
  };
}

const Cleaning: Stage = {
  message: 'Removing what is no longer needed.',
  mode: 'Running',
  async run(context) {
    await removeRestorePod(context);
    await removeUnusedVolumes(context);
    return context.work.kind === 'arrive'
      ? endOfMove(context)
      : endOfRestore(context);
  },
};

export const restoreStages = {
  Staging,
  Saving,
  Stopping,
  Starting,
  Reverting,
  Cleaning,
};
