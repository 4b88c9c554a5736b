import type { Operation } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { Settings } from '../../../config/readSettings';
import { safetyBackupOf } from '../../../model/backupRules';
import {
  clusterId,
  EdgeCluster,
  ORIGIN_ANNOTATION,
  originOf,
  StoredStatus,
} from '../../../model/EdgeCluster';
import {
  isArriving,
  OPERATION_REQUEST_ANNOTATION,
  pendingRequest,
  runningBackup,
  toOperation,
} from '../../../model/operations';
import type { OperationRequest, Work } from '../../../model/storedWork';
import { hashOf } from '../../../util/json';
import { notifyOwners, recordOutcome } from '../../../engine/announce';
import type { ClusterWriter } from '../../../engine/ClusterWriter';
import type { StepRunner } from '../../../engine/runSteps';
import { patienceLeft } from '../../../engine/status';
import { SHORT_STALL_MS, changing } from '../../../engine/Step';
import { arrived, awaiting } from './arrivalStages';
import {
  copying,
  freezing,
  inviting,
  leaving,
  switching,
  verifying,
} from './departureStages';
import {
  cleaning,
  reverting,
  saving,
  staging,
  starting,
  stopping,
} from './restoreStages';
import type { End, Next, OperationParts, Stage, StageRun } from './Stage';

const STAGES: Record<Work['stage'], Stage> = {
  Staging: staging,
  Saving: saving,
  Stopping: stopping,
  Starting: starting,
  Reverting: reverting,
  Cleaning: cleaning,
  Inviting: inviting,
  Freezing: freezing,
  Copying: copying,
  Verifying: verifying,
  Switching: switching,
  Leaving: leaving,
  Awaiting: awaiting,
  Arrived: arrived,
};

/** What the status is to say of the operation after one reconcile. */
export interface Progress {
  fields: Pick<StoredStatus, 'operation' | 'work'>;
  /** It has left its stage, so the next reconcile is due at once. */
  hasMoved: boolean;
}

/** The operation that an object calls for, if any. */
function wanted(
  cluster: EdgeCluster,
  settings: Settings,
): [OperationRequest, Work] | undefined {
  const { metadata, spec, status } = cluster;
  const isNew = !status?.operation && !status?.identityHash;
  const origin = originOf(cluster);
  if (isNew && origin && isArriving(cluster)) {
    return [origin.request, { kind: 'arrive', stage: 'Awaiting' }];
  }
  if (isNew && spec.fromBackup) {
    return [
      {
        id: hashOf([clusterId(cluster), metadata.uid]).slice(0, 12),
        type: 'Restore',
        startedAt: metadata.creationTimestamp,
        backupId: spec.fromBackup.id,
      },
      {
        kind: spec.fromBackup.keepIdentity ? 'recover' : 'clone',
        stage: 'Staging',
      },
    ];
  }
  const request = runningBackup(cluster) ? undefined : pendingRequest(cluster);
  if (request?.type !== 'Restore') {
    return request && [request, { kind: 'leave', stage: 'Inviting' }];
  }
  const { skipBackup } = request;
  const { planned, message } = safetyBackupOf(cluster, settings, skipBackup);
  const noBackup = planned ? undefined : message;
  return [request, { kind: 'restore', stage: 'Staging', skipBackup, noBackup }];
}

/** Takes restores and moves through their stages, one stage a reconcile. */
export class Operations {
  constructor(
    private readonly parts: OperationParts,
    private readonly writer: ClusterWriter,
  ) {}

  /** Records an operation before any step runs, and removes a request that has been recorded. */
  async begin(given: EdgeCluster): Promise<EdgeCluster> {
    const [request, work] =
      (!given.status?.work && wanted(given, this.parts.settings)) || [];
    const cluster =
      request && work
        ? await this.writer.remember(given, {
            work,
            operation: {
              ...toOperation(request),
              message: STAGES[work.stage].doing,
            },
            operationKey: request.requestKey,
            createdAt: given.status?.createdAt ?? originOf(given)?.createdAt,
          })
        : given;
    return this.writer.clear(cluster, [
      ...(pendingRequest(cluster) ? [] : [OPERATION_REQUEST_ANNOTATION]),
      ...(cluster.status?.work ? [] : [ORIGIN_ANNOTATION]),
    ]);
  }

  /** Runs the steps that the stage allows. */
  async advance(
    steps: StepRunner,
    operation: Operation,
    work: Work,
  ): Promise<Progress> {
    const { context, results } = steps;
    const run: StageRun = {
      parts: this.parts,
      context,
      steps,
      operation,
      work,
    };
    const stage = STAGES[work.stage];
    const result = await steps.attempt(work.stage, () => stage.run(run));
    if (result.outcome !== 'waiting') {
      return this.leaveStage(run, result);
    }
    // The cluster is down meanwhile, and a host that means to make a pod does so at once.
    const outcome =
      work.stoppedAt && result.reason === 'PodMissing'
        ? { ...result, patienceMs: SHORT_STALL_MS }
        : result;
    const isStalled =
      patienceLeft(context.cluster, 'OperationDone', outcome, new Date()) <= 0;
    const instead = isStalled && stage.giveUp?.(run, outcome.message);
    if (instead) {
      return this.leaveStage(run, instead);
    }
    results.set('OperationDone', { ...outcome, planned: true });
    // Like any create that has failed, it goes on trying.
    const hasFailed = isStalled && ['clone', 'recover'].includes(work.kind);
    const phase = hasFailed ? 'Failed' : 'Running';
    return {
      fields: {
        work,
        operation: { ...operation, phase, message: outcome.message },
      },
      hasMoved: false,
    };
  }

  private async leaveStage(
    run: StageRun,
    outcome: Next | End,
  ): Promise<Progress> {
    const { steps, operation, work } = run;
    const message =
      outcome.outcome === 'next'
        ? STAGES[outcome.work.stage].doing
        : outcome.message;
    // Not every step has run, so the cluster must not read as Ready yet.
    steps.results.set('OperationDone', changing('NextStage', message));
    if (outcome.outcome === 'next') {
      return {
        fields: {
          work: { ...work, ...outcome.work },
          operation: {
            ...operation,
            ...outcome.operation,
            phase: 'Running',
            message,
          },
        },
        hasMoved: true,
      };
    }
    await this.announce(run, outcome);
    const finishedAt = new Date().toISOString();
    return {
      fields: {
        work: undefined,
        operation: { ...operation, phase: outcome.phase, message, finishedAt },
      },
      hasMoved: true,
    };
  }

  private async announce(
    { context: { cluster, runtime }, operation }: StageRun,
    { phase, message }: End,
  ): Promise<void> {
    const noun = operation.type.toLowerCase();
    const failure = phase === 'Failed' ? message : undefined;
    runtime.tasks.cancelAll();
    runtime.forget('open-backup');
    await recordOutcome(this.parts, cluster, {
      eventId: `finish-${noun}`,
      reason: `${operation.type}${phase}`,
      did: `ended the ${noun} ${operation.id}. ${message}`,
      failure,
    });
    if (failure) {
      await notifyOwners(this.parts, cluster, {
        title: `The ${noun} of the cluster ${cluster.metadata.name} has failed`,
        description: message,
        topic: 'Cluster backups',
        scope: 'operation',
      });
    }
  }
}
