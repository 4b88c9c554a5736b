import type { Host } from '../../../hosts/Host';
import { ignoreStatus } from '../../../kube/KubeApiError';
import { hasCondition } from '../../../kube/objects';
import { newBackupId } from '../../../model/backupIds';
import {
  clusterId,
  createdAtOf,
  EDGE_CLUSTER,
  EdgeCluster,
  FINALIZER,
  ORIGIN_ANNOTATION,
  originOf,
} from '../../../model/EdgeCluster';
import {
  ARRIVING_ANNOTATION,
  hasDeparted,
  isArriving,
} from '../../../model/operations';
import {
  revocationsAnnotation,
  revocationsOf,
} from '../../../model/revocations';
import type { Origin } from '../../../model/storedWork';
import { errorMessage } from '../../../util/errorMessage';
import { takeBackup } from '../runs/takeBackup';
import { ALWAYS, AWAKE } from '../../../engine/runSteps';
import {
  LONG_STALL_MS,
  stalled,
  NotReady,
  waiting,
} from '../../../engine/Step';
import { stopPods } from '../../../engine/workloads/stopPods';
import { OTHER_HOST_RECHECK_MS } from './arrivalStages';
import { End, Next, next, Stage, StageRun, storeOf } from './Stage';

// The former host's end of a move, which decides. Storing the stage Switching is the switch: until then
// the copy is closed to clients, so this end may start again without asking the other host.

const HOST_PATIENCE_MS = 60_000;
const STOP_PATIENCE_MS = 120_000;
const COPY_PATIENCE_MS = 60 * 60_000;
// A slow transfer's.
const BYTES_PER_MS = 1_000;

interface Target {
  host: Host;
  /** The object that this move has made there. */
  copy?: EdgeCluster;
}

type Outcome = NotReady | Next | End;

function rollBack(_run: StageRun, cause: string): End {
  return {
    outcome: 'end',
    phase: 'Failed',
    message: `The move has failed, and the cluster stays on its host with all its data. ${cause}`,
  };
}

function polling(wait: NotReady): NotReady {
  return { ...wait, recheckInMs: OTHER_HOST_RECHECK_MS };
}

/** Reads past the cache, since what follows from the answer cannot be taken back. */
async function withTarget(
  { parts, context, operation }: StageRun,
  use: (target: Target) => Promise<Outcome>,
): Promise<Outcome> {
  try {
    const host = parts.hosts.get(String(operation.host));
    if (!host) {
      throw new Error('it is no longer in the config');
    }
    const object = await host.fetch(context.plan.name);
    const isOurs =
      object &&
      clusterId(object) === context.plan.id &&
      // One that serves may have begun an operation of its own.
      ((hasDeparted(context.cluster) && !isArriving(object)) ||
        (originOf(object)?.request.id ?? object.status?.operation?.id) ===
          operation.id);
    context.signal.throwIfAborted();
    return await use({ host, copy: isOurs ? object : undefined });
  } catch (error) {
    const message = `The host "${
      operation.host
    }" cannot be used: ${errorMessage(error)}`;
    return {
      ...waiting('TargetUnavailable', message, HOST_PATIENCE_MS),
      recheckInMs: 2_000,
    };
  }
}

function originAnnotation({
  context,
  operation,
  work,
}: StageRun): Record<string, string> {
  const { cluster, plan, host, record } = context;
  const { id, type, startedAt, backupId } = operation;
  const origin: Origin = {
    clusterId: plan.id,
    createdAt: createdAtOf(cluster),
    host: host.name,
    uid: cluster.metadata.uid,
    endpoint: record.endpoint,
    defaultApiPort: record.defaultApiPort,
    distributions: context.config.distributions,
    stoppedAt: work.stoppedAt,
    request: {
      ...{ id, type, startedAt, backupId },
      host: operation.host,
      requestKey: cluster.status?.operationKey,
    },
  };
  return { [ORIGIN_ANNOTATION]: JSON.stringify(origin) };
}

/** What the other end is doing, as a wait of this one. */
function mirrored({ host, copy }: Target, patienceMs: number): NotReady {
  const there = `On the host "${host.name}":`;
  if (!copy || copy.metadata.deletionTimestamp) {
    return stalled('TargetDeleted', `${there} the new copy has been deleted.`);
  }
  const message = `${there} ${
    copy.status?.message || 'waiting for its controller.'
  }`;
  return hasCondition(copy, 'Stalled')
    ? stalled('TargetStalled', message)
    : polling(waiting('TargetPreparing', message, patienceMs));
}

/** Keeps the servers stopped. Undefined once they are. */
async function freeze({
  context,
  steps,
}: StageRun): Promise<NotReady | undefined> {
  await steps.run(...ALWAYS);
  // After a rollback, revocations that have come meanwhile go first.
  context.record.isGated = true;
  const left = await stopPods(context, ['worker', 'server']);
  return left
    ? waiting(
        'Stopping',
        `Stopping writes: waiting for ${left} to stop.`,
        STOP_PATIENCE_MS,
      )
    : undefined;
}

/** An address can take minutes, so it is got while the cluster still serves. */
export const inviting: Stage = {
  doing: 'Preparing the new host.',
  async run(run) {
    const { context, steps } = run;
    await steps.run(...ALWAYS, ...AWAKE);
    return withTarget(run, async ({ host, copy }) => {
      if (copy) {
        return hasCondition(copy, 'EndpointReady') &&
          !copy.metadata.deletionTimestamp
          ? next('Freezing', { stoppedAt: new Date().toISOString() })
          : mirrored({ host, copy }, LONG_STALL_MS);
      }
      const { name, spec } = context.plan;
      const annotations = {
        ...originAnnotation(run),
        ...revocationsAnnotation(revocationsOf(context.cluster)),
        [ARRIVING_ANNOTATION]: 'true',
      };
      await host.client.create(
        host.clusterManifest(
          { name, annotations, finalizers: [FINALIZER] },
          { ...spec, host: host.name, deletionProtection: false },
        ),
      );
      return polling(waiting('TargetPreparing', inviting.doing));
    });
  },
  giveUp: rollBack,
};

export const freezing: Stage = {
  doing: 'Stopping writes.',
  run: async run =>
    (await freeze(run)) ?? {
      ...next('Copying'),
      operation: { backupId: newBackupId(run.context.plan.id, new Date()) },
    },
  giveUp: rollBack,
};

export const copying: Stage = {
  doing: 'Taking the snapshot.',
  async run(run) {
    const { context, operation, work } = run;
    const { host, objects, cluster, plan, runtime, record } = context;
    if (await freeze(run)) {
      return stalled('ServersRestarted', 'Someone has started its servers.');
    }
    const id = String(operation.backupId);
    const store = storeOf(run);
    const task = runtime.tasks.run('backup', id, signal =>
      takeBackup(
        {
          ...{ store, host, objects, cluster, spec: plan.spec },
          run: { id, reason: 'Move', createdAt: String(work.stoppedAt) },
        },
        signal,
      ),
    );
    if (task.state !== 'done') {
      return task.state === 'failed'
        ? stalled(
            'BackupFailed',
            `Its backup has failed: ${errorMessage(task.error)}`,
          )
        : waiting('BackingUp', copying.doing, COPY_PATIENCE_MS);
    }
    record.lastBackup = { id, completedAt: task.result.completedAt };
    return next('Verifying');
  },
  giveUp: rollBack,
};

export const verifying: Stage = {
  doing: 'Restoring on the new host.',
  async run(run) {
    if (await freeze(run)) {
      return stalled('ServersRestarted', 'Someone has started its servers.');
    }
    const sizeBytes = run.context.record.datastore?.sizeBytes ?? 0;
    return withTarget(run, async ({ host, copy }) => {
      if (copy && !originOf(copy)?.request.backupId) {
        await host.annotate(copy, originAnnotation(run));
      }
      return copy?.status?.work?.stage === 'Arrived' &&
        hasCondition(copy, 'ServerReady') &&
        !copy.metadata.deletionTimestamp
        ? next('Switching')
        : mirrored(
            { host, copy },
            LONG_STALL_MS + Math.ceil(sizeBytes / BYTES_PER_MS),
          );
    });
  },
  giveUp: rollBack,
};

/** It may have taken writes before it went, so this copy must neither serve again nor go by itself. */
function copyHasGone({ name }: Host): NotReady {
  return stalled(
    'TargetDeleted',
    `The new copy on the host "${name}" has gone during the switch. Delete this object with kubectl, and recover the cluster from its newest backup.`,
  );
}

export const switching: Stage = {
  doing: 'Switching to the new host.',
  async run(run) {
    const { parts, context } = run;
    const { name, spec } = context.plan;
    await freeze(run);
    return withTarget(run, async ({ host, copy }) => {
      if (!copy) {
        return copyHasGone(host);
      }
      if (copy.metadata.deletionTimestamp && isArriving(copy)) {
        return rollBack(run, mirrored({ host, copy }, 0).message);
      }
      await parts.claims.handOver(name, context.host, host, copy.metadata.uid);
      if (!isArriving(copy)) {
        return next('Leaving');
      }
      const { [ARRIVING_ANNOTATION]: _, ...others } =
        copy.metadata.annotations ?? {};
      const annotations = {
        ...others,
        ...revocationsAnnotation(revocationsOf(context.cluster)),
      };
      // With the spec and the revocations as they are now, since access may have been changed meanwhile.
      const opened = await ignoreStatus(
        409,
        host.client.replace<EdgeCluster>(
          host.clusterManifest(
            { ...copy.metadata, annotations },
            { ...spec, host: host.name },
          ),
        ),
      );
      if (!opened) {
        return polling(waiting('Switching', switching.doing));
      }
      host.clusters.observe(opened);
      return next('Leaving');
    });
  },
};

/** Whether the copy has served, or its owner has deleted it. Its mere absence says neither. */
function hasTakenOver(copy: EdgeCluster): boolean {
  const { work, apiFirstUpAt } = copy.status ?? {};
  const hasArrived = work?.kind !== 'arrive' || work.stage === 'Cleaning';
  return (
    !isArriving(copy) &&
    Boolean(copy.metadata.deletionTimestamp || (apiFirstUpAt && hasArrived))
  );
}

export const leaving: Stage = {
  doing: 'Waiting for the cluster to answer on the new host.',
  async run(run) {
    const { host, cluster, plan } = run.context;
    await freeze(run);
    return withTarget(run, async ({ host: target, copy }) => {
      if (!copy) {
        return copyHasGone(target);
      }
      if (hasTakenOver(copy)) {
        // The protection has gone with the cluster, and the host may enforce it.
        if (plan.spec.deletionProtection) {
          await host.client.patch(host.clusterPath(plan.name), {
            metadata: { uid: cluster.metadata.uid },
            spec: { deletionProtection: false },
          });
        }
        await host.client.delete(EDGE_CLUSTER, cluster.metadata);
      }
      return polling(waiting('Leaving', leaving.doing));
    });
  },
};
