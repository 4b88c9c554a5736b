import { parseQuantity } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { DATA_VOLUME } from '../../../distributions/common/containers';
import { quotaBytes } from '../../../distributions/common/datastore';
import { Kinds } from '../../../kube/objects';
import { newBackupId } from '../../../model/backupIds';
import { noBackupSince } from '../../../model/backupRules';
import { setOf } from '../../../engine/workloads/pods';
import { ALWAYS, AWAKE } from '../../../engine/runSteps';
import { isUsable, stalled, NotReady, waiting } from '../../../engine/Step';
import { datastoreStep } from '../../controlplane/datastore/datastoreStep';
import { serverStep } from '../../controlplane/servers/serverStep';
import { stopPods } from '../../../engine/workloads/stopPods';
import {
  reissueLegacyTokens,
  removeUnusedVolumes,
  restartUnknownWorkers,
} from './afterRestore';
import { arrivalEnd } from './arrivalStages';
import { fillVolume, removeRestorePod } from './fillVolume';
import { keepRetired } from './keepRetired';
import { openBackup } from './openBackup';
import { End, Next, next, obstacleTo, Stage, StageRun } from './Stage';

// These stages fill a new cluster too. Only a restore in place has data to keep serving, and to go back to.

const BACKUP_PATIENCE_MS = 60 * 60_000;

function isInPlace({ work }: StageRun): boolean {
  return work.kind === 'restore';
}

function newVolume(run: StageRun): string {
  return isInPlace(run)
    ? `${DATA_VOLUME}-${run.operation.id.slice(0, 8)}`
    : DATA_VOLUME;
}

/** A StatefulSet cannot change its volumes, so it goes once its pods have. Undefined when all that is done. */
async function stopControlPlane(run: StageRun): Promise<NotReady | undefined> {
  const { context, steps } = run;
  await steps.run(...ALWAYS);
  const isRestorePodGone = await removeRestorePod(context);
  const left = await stopPods(context, ['server'], ['datastore']);
  const set = await setOf(context, 'datastore');
  if (set && !left) {
    await context.objects.remove(Kinds.StatefulSet, set.metadata);
  }
  return left || set || !isRestorePodGone
    ? waiting('Stopping', `Waiting for ${left ?? 'the last pods'} to stop.`)
    : undefined;
}

/** With members on record, an empty volume cannot found a new datastore. */
function useData(
  { context, work }: StageRun,
  dataVolume: string,
  members: number,
): void {
  const { record, plan } = context;
  record.dataVolume = dataVolume;
  // The data may hold credentials and devices that have been revoked since. None of a clone's work there.
  if (work.kind !== 'clone') {
    record.isGated = true;
  }
  record.datastore = {
    members,
    ready: 0,
    quotaBytes: quotaBytes(parseQuantity(plan.spec.storage.size ?? '')),
  };
}

function revert(run: StageRun, failure: string): Next | undefined {
  return isInPlace(run) ? next('Reverting', { failure }) : undefined;
}

function toStopping(run: StageRun, noBackup?: string): Next {
  const { record, plan } = run.context;
  return next('Stopping', {
    former: {
      dataVolume: plan.dataVolume,
      members: record.datastore?.members ?? 1,
    },
    ...(isInPlace(run) && {
      stoppedAt: run.work.stoppedAt ?? new Date().toISOString(),
    }),
    noBackup,
  });
}

function afterStaging(run: StageRun): Next {
  const { steps, work } = run;
  // Staging gives a cluster its lost identity back, and its data can then be read again.
  const isReadable =
    !work.noBackup || isUsable(steps.results.get('DatastoreReady'));
  return isInPlace(run) && !work.skipBackup && isReadable
    ? next('Saving', { stoppedAt: new Date().toISOString() })
    : toStopping(run, work.noBackup);
}

export const staging: Stage = {
  doing: 'Checking the backup.',
  async run(run) {
    const { context, steps } = run;
    const { found, record, plan } = context;
    const source = await openBackup(run);
    found.inheritedIdentity = 'outcome' in source ? undefined : source.identity;
    if (isInPlace(run)) {
      await steps.run(...ALWAYS, ...AWAKE);
    }
    if ('outcome' in source) {
      return source;
    }
    await keepRetired(context, source.retiredNodes ?? []);
    if (!isInPlace(run)) {
      await steps.run(...ALWAYS);
      record.podNetwork =
        source.backup.contents.podNetwork ?? record.podNetwork;
    }
    const { id, clusterId, completedAt } = source.backup.summary;
    if (!isInPlace(run) && clusterId === plan.id) {
      record.lastBackup = { id, completedAt };
      record.defaultApiPort = source.backup.contents.defaultApiPort;
      record.workerMemory = source.backup.contents.workerMemory;
    }
    return (
      obstacleTo(run, 'IdentityReady') ??
      (await fillVolume(run, source.backup, newVolume(run))) ??
      afterStaging(run)
    );
  },
  giveUp: (run, failure) =>
    isInPlace(run) ? next('Cleaning', { failure }) : undefined,
};

/** The backup is one of the cluster's runs, which begin and end outside the stages. */
export const saving: Stage = {
  doing: 'Backing up the present data.',
  async run(run) {
    const { context, steps, operation } = run;
    await steps.run(...ALWAYS);
    // With the servers stopped, the backup has every acknowledged write.
    context.record.isGated = true;
    const left = await stopPods(context, ['server']);
    if (left) {
      return waiting(
        'Stopping',
        `Stopping writes: waiting for ${left} to stop.`,
      );
    }
    if (!operation.safetyBackupId) {
      return {
        ...next('Saving'),
        operation: { safetyBackupId: newBackupId(context.plan.id, new Date()) },
      };
    }
    const { phase, message, isTooBroken } =
      context.cluster.status?.backups?.runs.find(
        ({ id }) => id === operation.safetyBackupId,
      ) ?? {};
    if (isTooBroken) {
      return {
        ...toStopping(run, noBackupSince(String(message)).message),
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
      ? toStopping(run)
      : waiting('BackingUp', saving.doing, BACKUP_PATIENCE_MS);
  },
  giveUp: (_run, failure) => ({
    ...next('Cleaning', { failure }),
    operation: { safetyBackupId: undefined },
  }),
};

export const stopping: Stage = {
  doing: 'Changing over to the restored data.',
  async run(run) {
    const wait = await stopControlPlane(run);
    if (wait) {
      return wait;
    }
    useData(run, newVolume(run), 1);
    return next('Starting');
  },
  giveUp: revert,
};

export const starting: Stage = {
  doing: 'Starting the servers on the restored data.',
  async run(run) {
    const { context, steps, work } = run;
    await steps.run(...ALWAYS, datastoreStep, serverStep);
    const obstacle = obstacleTo(run, 'ServerReady');
    if (obstacle) {
      return obstacle;
    }
    if (context.plan.isClosed) {
      return next('Arrived');
    }
    const downMs = Date.now() - Date.parse(work.stoppedAt ?? '');
    await (work.kind === 'clone'
      ? reissueLegacyTokens(context)
      : restartUnknownWorkers(context));
    return {
      ...next('Cleaning'),
      operation: {
        downtimeSeconds: work.stoppedAt ? Math.ceil(downMs / 1000) : undefined,
      },
    };
  },
  giveUp: revert,
};

export const reverting: Stage = {
  doing: 'Going back to the former data.',
  async run(run) {
    const { dataVolume = DATA_VOLUME, members = 1 } = run.work.former ?? {};
    const wait = await stopControlPlane(run);
    if (wait) {
      return wait;
    }
    useData(run, dataVolume, members);
    return next('Cleaning');
  },
};

function end({ work, operation }: StageRun): End {
  const { kind, failure, noBackup } = work;
  const saved = operation.safetyBackupId
    ? `Its former data is in the backup ${operation.safetyBackupId}.`
    : noBackup;
  const revoked =
    kind === 'clone'
      ? ''
      : ' Every kubeconfig and join token has been revoked.';
  return failure
    ? {
        outcome: 'end',
        phase: 'Failed',
        message: `The restore has failed, and the cluster keeps its former data. ${failure}`,
      }
    : {
        outcome: 'end',
        phase: 'Completed',
        message: `The cluster has the data of the backup ${
          operation.backupId
        }.${revoked}${saved ? ` ${saved}` : ''}`,
      };
}

export const cleaning: Stage = {
  doing: 'Removing what is no longer needed.',
  async run(run) {
    const { context, steps, work } = run;
    await steps.run(...ALWAYS, ...AWAKE);
    await removeRestorePod(context);
    await removeUnusedVolumes(context);
    return work.kind === 'arrive' ? arrivalEnd(run) : end(run);
  },
};
