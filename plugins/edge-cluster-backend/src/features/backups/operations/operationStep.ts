import { notifyOwners, recordOutcome } from '../../../engine/announce';
import {
  changing,
  DONE,
  resultOfError,
  SHORT_STALL_MS,
} from '../../../engine/results';
import { msUntilStall } from '../../../engine/status';
import {
  type Mode,
  type StatusPatch,
  type Step,
  type StepResult,
  withLearned,
} from '../../../engine/Step';
import { noneReady, stopPods } from '../../../engine/workloads/stopPods';
import type { EdgeCluster } from '../../../model/EdgeCluster';
import type { Component } from '../../../model/names';
import type { Work } from '../../../model/storedWork';
import { sourceStages } from '../move/sourceStages';
import { targetStages } from '../move/targetStages';
import { OPEN_BACKUP } from '../restore/backupSourceStep';
import { restoreStages } from '../restore/restoreStages';
import { rotationStages } from '../rotation/rotationStages';
import { BackupStore } from '../store/BackupStore';
import type { End, Next, Stage, StageContext, StageResult } from './Stage';

export const STAGES: Record<Work['stage'], Stage> = {
  ...restoreStages,
  ...sourceStages,
  ...targetStages,
  ...rotationStages,
};

/** The mode of the cluster's running operation, if it has one. */
export function operationMode({ status }: EdgeCluster): Mode | undefined {
  const { work } = status ?? {};
  const mode = work && STAGES[work.stage].mode;
  return typeof mode === 'function' ? work && mode(work) : mode;
}

async function announceEnd(
  context: StageContext,
  { phase, message }: End,
): Promise<void> {
  const { cluster, runtime, operation } = context;
  const noun = operation.type.toLowerCase();
  const failure = phase === 'Failed' ? message : undefined;
  runtime.tasks.cancelAll();
  runtime.invalidate(OPEN_BACKUP);
  await recordOutcome(context, cluster, {
    eventId: `finish-${noun}`,
    reason: `${operation.type}${phase}`,
    did: `ended the ${noun} ${operation.id}. ${message}`,
    failure,
  });
  if (failure) {
    await notifyOwners(context, cluster, {
      title: `The ${noun} of the cluster ${cluster.metadata.name} has failed`,
      description: message,
      topic: operation.type === 'Rotation' ? 'Cluster keys' : 'Cluster backups',
      scope: 'operation',
    });
  }
}

async function leaveStage(
  context: StageContext,
  result: Next | End,
): Promise<StepResult> {
  const { operation, work } = context;
  const message =
    result.outcome === 'next'
      ? STAGES[result.work.stage].message
      : result.message;
  let status: StatusPatch;
  if (result.outcome === 'next') {
    status = {
      ...result.status,
      work: { ...work, ...result.work },
      operation: {
        ...operation,
        ...result.operation,
        phase: 'Running',
        message,
      },
    };
  } else {
    await announceEnd(context, result);
    const finishedAt = new Date().toISOString();
    status = {
      work: undefined,
      operation: { ...operation, phase: result.phase, message, finishedAt },
    };
  }
  // The steps of the next mode have not run, so the cluster is not Ready yet, and their waits start afresh.
  return {
    ...changing('NextStage', message),
    recheckInMs: 0,
    status: { ...status, waits: undefined },
  };
}

async function runStage(
  context: StageContext,
  stage: Stage,
): Promise<StepResult> {
  const { cluster, operation, work } = context;
  const attempt = async (): Promise<StageResult> =>
    stage.run({
      ...context,
      podLeft: stage.stops && (await stopPods(context, ...stage.stops)),
    });
  const result = await attempt().catch(resultOfError);
  if (result.outcome === 'next' || result.outcome === 'end') {
    return leaveStage(context, result);
  }
  // While the cluster is down, a pod that the host does not make stalls the operation quickly.
  const wait =
    work.stoppedAt && result.reason === 'PodMissing'
      ? { ...result, stallAfterMs: SHORT_STALL_MS }
      : result;
  const isStalled =
    msUntilStall(cluster, 'OperationDone', wait, new Date()) <= 0;
  const instead =
    isStalled &&
    !context.signal.aborted &&
    stage.giveUp?.(context, wait.message);
  if (instead) {
    return {
      ...(await leaveStage(context, instead)),
      ...(wait.error && { error: wait.error }),
    };
  }
  // A new cluster has nothing to go back to. Like any create that has failed, it goes on trying.
  const phase =
    isStalled && ['clone', 'recover'].includes(work.kind)
      ? 'Failed'
      : 'Running';
  return {
    ...wait,
    planned: true,
    status: { operation: { ...operation, phase, message: wait.message } },
  };
}

/** What the status says of a cluster whose servers an operation stops. */
function stoppedStatus(
  { status, work }: StageContext,
  stops: Component[][],
): StatusPatch {
  return {
    ...noneReady(status, 'servers'),
    ...(stops.flat().includes('worker') && noneReady(status, 'workers')),
    // When the servers start again, revocations come first. A clone has new keys, and so nothing to revoke.
    ...(work.kind !== 'clone' && { isGated: true }),
  };
}

/** Runs the present stage of an operation, after the steps of that stage's mode. */
export function createOperationStep(store: BackupStore | undefined): Step {
  return {
    condition: 'OperationDone',
    transient: true,
    needs: [],
    appliesTo: ({ status }) => Boolean(status.work),
    async run(stepContext) {
      const { operation, work } = stepContext.status;
      if (!operation || !work) {
        return DONE;
      }
      const context = { ...stepContext, store, operation, work };
      const stage = STAGES[work.stage];
      return withLearned(
        { status: stage.stops && stoppedStatus(context, stage.stops) },
        runStage(context, stage),
      );
    },
  };
}
