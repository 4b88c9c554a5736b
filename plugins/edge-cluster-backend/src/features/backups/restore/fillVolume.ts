import { SYNCER_OBJECT } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { V1PersistentVolumeClaim, V1Pod } from '@kubernetes/client-node';
import type { OpenBackup } from '../store/BackupStore';
import { datastoreWorkload } from '../../../distributions/common/datastore';
import {
  OPERATION_ANNOTATION,
  RECEIVER,
  restoreClaim,
  restorePod,
} from './restorePod';
import { hostMetadata } from '../../../distributions/common/statefulSet';
import { type NotReady, stalled, waiting } from '../../../engine/results';
import { ignoreStatus } from '../../../kube/KubeApiError';
import { Kinds, Stored } from '../../../kube/objects';
import { RESTORE_POD } from '../../../model/names';
import type { Work } from '../../../model/storedWork';
import {
  DatastoreMember,
  Kept,
  lastingKeys,
  removeNodesExcept,
  scrub,
  withLeader,
} from '../../controlplane';
import { isRotatedOut } from '../../../pki/rotatedKeys';
import {
  hasMadeKeys,
  losesPasswords,
  ownNodes,
} from '../rotation/keysAfterRotation';
import { sendSnapshot } from './sendSnapshot';
import { errorMessage } from '../../../util/errorMessage';
import { retrying } from '../../../util/timing';
import { diagnosePod, lastWords } from '../../../engine/workloads/diagnose';
import { containersOf, isReady } from '../../../engine/workloads/pods';
import { outputOf, StepContext } from '../../../engine/Step';
import { ensureFiles } from '../../../engine/workloads/workloads';
import { clockRevision } from './revisions';
import { StageContext, storeOf } from '../operations/Stage';

export const RESTORE_TASK = 'restore';
const TRANSFER_STALL_MS = 60 * 60_000;
const TRY_AGAIN_MS = 60_000;

/** What each kind of operation keeps of the data. */
const KEPT: Record<Work['kind'], Kept> = {
  restore: 'identity',
  recover: 'identity',
  clone: 'workloads',
  leave: 'everything',
  arrive: 'everything',
  rotate: 'nodes',
};

/** They hold the address and the CA of the source's syncer, which a clone's servers would call until its own has started. */
const SYNCER_WEBHOOKS = ['mutating', 'validating'].map(
  kind => `/registry/${kind}webhookconfigurations/${SYNCER_OBJECT}`,
);

type Pod = Stored<V1Pod>;

function restorePodOf({
  plan,
  objects,
}: StepContext): Promise<Pod | undefined> {
  return objects.get<V1Pod>(Kinds.Pod, hostMetadata(plan, RESTORE_POD));
}

/** Deletes the restore pod, and returns whether it is gone. */
export async function removeRestorePod(context: StepContext): Promise<boolean> {
  context.runtime.tasks.cancel(RESTORE_TASK);
  const pod = await restorePodOf(context);
  if (pod) {
    await context.objects.remove(Kinds.Pod, pod.metadata);
  }
  return !pod;
}

/** Whether the cluster keeps nodes that have seen later revisions than the backup has. */
function goesBackInTime({ work }: StageContext): boolean {
  return KEPT[work.kind] === 'identity';
}

async function createPod(
  context: StageContext,
  backup: OpenBackup,
  dataVolume: string,
): Promise<void> {
  const { objects, distribution, operation } = context;
  const plan = { ...context.plan, dataVolume };
  const datastore = datastoreWorkload(
    plan,
    outputOf(context, 'identity'),
    distribution.datastoreImage,
  );
  await ensureFiles(context, 'datastore', datastore);
  const claim = restoreClaim(plan);
  // A quota counts even a create that is refused as a duplicate.
  if (!(await objects.get(claim.type, claim.metadata))) {
    await ignoreStatus(409, objects.create(claim));
  }
  const pod = restorePod({
    plan,
    datastore,
    transferImage: storeOf(context).settings.transferImage,
    operationId: operation.id,
    revisionBump: goesBackInTime(context)
      ? clockRevision(backup.contents.revision, Date.now()) -
        backup.contents.revision
      : 0,
  });
  await ignoreStatus(409, objects.create(pod));
}

async function send(
  context: StageContext,
  backup: OpenBackup,
  pod: Pod,
  signal: AbortSignal,
): Promise<void> {
  const endTurn = await storeOf(context).transfers.take(signal);
  await sendSnapshot(
    { ...RECEIVER, host: context.host, pod: pod.metadata },
    backup.snapshot(signal),
    signal,
  ).finally(endTurn);
}

/** Checks the restored data, and makes it fit for servers. */
async function prepare(
  context: StageContext,
  backup: OpenBackup,
  pod: Pod,
  signal: AbortSignal,
): Promise<void> {
  const { work } = context;
  const { contents } = backup;
  const revisionOf = async (etcd: DatastoreMember): Promise<number> =>
    Number((await etcd.status()).revision);
  await withLeader(context, new Map([[0, pod]]), signal, async etcd => {
    // A move stops writes first, so the copy must match to the key.
    const keys =
      work.kind === 'arrive' ? await lastingKeys(etcd) : contents.lastingKeys;
    if (
      keys !== contents.lastingKeys ||
      (await revisionOf(etcd)) < contents.revision
    ) {
      throw new Error(
        'the restored data is not all that the backup was to hold',
      );
    }
    // Alarms are part of the data, and would refuse writes on a volume that has room.
    for (const alarm of await etcd.alarms()) {
      await etcd.disarm(alarm);
    }
    const { rotatedAt } = outputOf(context, 'identity');
    await scrub(
      etcd,
      isRotatedOut(contents.identity, rotatedAt) ? 'nodes' : KEPT[work.kind],
    );
    if (hasMadeKeys(context) || losesPasswords(backup, rotatedAt)) {
      await removeNodesExcept(etcd, ownNodes(context.plan));
    }
    for (const key of work.kind === 'clone' ? SYNCER_WEBHOOKS : []) {
      await etcd.deleteKey(key);
    }
    // What has been removed must not stay readable as history.
    await etcd.compact(String(await revisionOf(etcd)));
  });
}

function whyFailed({ status }: Pod): string | undefined {
  const ended = containersOf({ status }).find(
    ({ state }) => state?.terminated?.exitCode,
  );
  const { message, reason } = ended?.state?.terminated ?? status ?? {};
  return ended || ['Failed', 'Succeeded'].includes(status?.phase ?? '')
    ? `The pod ${RESTORE_POD} has failed: ${lastWords(message) || reason}`
    : undefined;
}

/** Reports a failure. If the operation goes on trying, the next attempt begins a while later, with a new pod. */
async function failed(
  context: StepContext,
  pod: Pod,
  message: string,
): Promise<NotReady> {
  const since = Date.parse(
    context.cluster.status?.waits?.OperationDone?.since ?? '',
  );
  if (
    Date.now() - Math.max(since, Date.parse(pod.metadata.creationTimestamp)) >
    TRY_AGAIN_MS
  ) {
    await removeRestorePod(context);
  }
  return { ...stalled('RestoreFailed', message), recheckInMs: TRY_AGAIN_MS };
}

/** Puts a backup's data on a new volume, beside any that is in use. Says what it waits for, and is undefined once the data is there. */
export async function fillVolume(
  context: StageContext,
  backup: OpenBackup,
  dataVolume: string,
): Promise<NotReady | undefined> {
  const { objects, runtime, plan, operation } = context;
  const starting = waiting(
    'RestorePodStarting',
    `Starting the pod ${RESTORE_POD}.`,
  );
  const pod = await restorePodOf(context);
  if (!pod) {
    await createPod(context, backup, dataVolume);
    return starting;
  }
  const { uid, annotations, deletionTimestamp } = pod.metadata;
  if (
    deletionTimestamp ||
    annotations?.[OPERATION_ANNOTATION] !== operation.id
  ) {
    await removeRestorePod(context);
    return starting;
  }
  const failure = whyFailed(pod);
  if (failure) {
    return failed(context, pod, failure);
  }
  const isReceiving = pod.status?.initContainerStatuses?.[0]?.state?.running;
  if (!isReceiving && !isReady(pod)) {
    const { metadata } = restoreClaim({ ...plan, dataVolume });
    return diagnosePod(
      objects.client,
      pod,
      await objects.get<V1PersistentVolumeClaim>(
        Kinds.PersistentVolumeClaim,
        metadata,
      ),
    );
  }
  const task = isReceiving
    ? runtime.tasks.run(RESTORE_TASK, `send ${uid}`, signal =>
        send(context, backup, pod, signal),
      )
    : runtime.tasks.run(RESTORE_TASK, `prepare ${uid}`, signal =>
        retrying(3, signal, () => prepare(context, backup, pod, signal)),
      );
  if (task.state === 'failed') {
    return failed(context, pod, errorMessage(task.error));
  }
  return task.state === 'done' && !isReceiving
    ? undefined
    : waiting(
        'Restoring',
        `${
          isReceiving ? 'Copying and checking' : 'Preparing the data of'
        } the backup ${backup.summary.id}.`,
        TRANSFER_STALL_MS,
      );
}
