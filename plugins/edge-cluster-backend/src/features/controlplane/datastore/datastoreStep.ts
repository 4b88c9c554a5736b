import { toError } from '@backstage/errors';
import type { DatastoreStatus } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { datastoreService } from '../../../distributions/common/datastore';
import { hasCondition } from '../../../kube/objects';
import { errorMessage } from '../../../util/errorMessage';
import { Datastore, datastoreAccess, Inspection } from './Datastore';
import { lostDataTrouble } from './lostData';
import { removeLeftVolumes, replicasFor, runMembers } from './memberPods';
import { changeMembership, endBootstrap, whyMembersWait } from './membership';
import { fullTrouble, isFull, maintain } from './upkeep';
import { growVolumes, isBeingRemade, Volumes } from './volumes';
import {
  claimsOf,
  containersOf,
  hasJustStarted,
  isReady,
  podsOf,
  setOf,
} from '../../../engine/workloads/pods';
import { paced } from '../../../engine/status';
import {
  changing,
  Step,
  StepContext,
  StepResult,
  waiting,
} from '../../../engine/Step';

const INSPECT = 'inspect-datastore';
const INSPECTION_LIFE_MS = 60_000;
const NEAR_QUOTA_EVERY_MS = 10_000;
const BUSY_BYTES_PER_SECOND = 2 * 1024 ** 2;
const AGAIN_MS = 1_000;

/** A datastore that fills up need not disturb any pod, so it is read again by the time that a busy writer could have filled it. */
function pollMs({ record }: StepContext): number | undefined {
  const { sizeBytes = 0, quotaBytes = Infinity } = record.datastore ?? {};
  if (sizeBytes > quotaBytes * 0.6) {
    return NEAR_QUOTA_EVERY_MS;
  }
  return (
    record.datastore?.quotaBytes &&
    ((quotaBytes - sizeBytes) / BUSY_BYTES_PER_SECOND) * 1000
  );
}

/** Looks again when a pod of the control plane has changed: servers that hold elections exit once the datastore is full. */
async function inspect(
  context: StepContext,
  datastore: Datastore,
): Promise<Inspection | Error | undefined> {
  const { runtime, cluster } = context;
  const members = [...datastore.pods.values()];
  if (!members.some(isReady)) {
    return undefined;
  }
  const servers = (await podsOf(context, 'server')).values();
  const pods = [...members, ...servers].map(pod => [
    pod.metadata.uid,
    isReady(pod),
    containersOf(pod).map(({ restartCount }) => restartCount),
  ]);
  return runtime.cached(
    INSPECT,
    [cluster.metadata.generation, pods],
    () => datastore.inspect().catch(toError),
    Math.min(pollMs(context) ?? Infinity, INSPECTION_LIFE_MS),
  );
}

/** The size is recorded only when it has moved, so that an idle cluster writes nothing. */
function sizesOf(
  { record }: StepContext,
  { size, quota }: Volumes,
  inspection: Inspection | undefined,
): Pick<DatastoreStatus, 'sizeBytes' | 'quotaBytes' | 'volumeSize'> {
  const last = record.datastore?.sizeBytes;
  const now =
    inspection &&
    Math.max(...[...inspection.statuses.values()].map(s => s.fileBytes));
  const hasMoved = now && (!last || Math.abs(now - last) >= quota / 100);
  return {
    sizeBytes: hasMoved ? now : last,
    quotaBytes: quota,
    volumeSize: size,
  };
}

/** Servers that start now are spared the wait for its probes. Any sooner, a slow volume or image would put them in a crash loop. */
async function isAboutToServe(
  context: StepContext,
  { pods }: Datastore,
): Promise<boolean> {
  const { distribution, cluster } = context;
  const member = pods.get(0);
  const servers = [...(await podsOf(context, 'server')).values()];
  return (
    distribution.awaitsDatastore &&
    !cluster.status?.work &&
    hasJustStarted(member, Date.now()) &&
    // Earlier servers are not replaced until the datastore has proved itself.
    servers.every(
      ({ metadata }) =>
        metadata.creationTimestamp >=
        String(member?.metadata.creationTimestamp),
    )
  );
}

async function reconcile(
  context: StepContext,
  datastore: Datastore,
): Promise<StepResult> {
  const { plan, record, details, runtime, found } = context;
  const isFounded = await endBootstrap(context, datastore);
  const existing = await setOf(context, 'datastore');
  const volumes = await growVolumes(context, [...datastore.claims.values()]);
  const answer = await inspect(context, datastore);
  const inspection = answer instanceof Error ? undefined : answer;
  const isRemade = await isBeingRemade(context, existing, volumes);
  const membership =
    inspection && isFounded && !isRemade
      ? await changeMembership(context, datastore, inspection)
      : undefined;
  const replicas = replicasFor(context, datastore, existing, membership);
  const members =
    membership?.seats.filter(({ member }) => member && !member.isLearner)
      .length ??
    (record.datastore?.members || Number(isFounded || Boolean(answer)));
  const ready = [...datastore.pods.values()].filter(isReady).length;
  record.datastore = {
    ...record.datastore,
    ...sizesOf(context, volumes, inspection),
    members,
    ready: Math.min(ready, members),
  };

  const isAlone = replicas === 1 && plan.spec.servers === 1;
  const unreachable =
    answer instanceof Error
      ? waiting(
          'DatastoreUnreachable',
          `The backend cannot ask the datastore about itself: ${errorMessage(
            answer,
          )}`,
        )
      : undefined;
  details.set('DatastoreChecked', unreachable);
  // A pod on a node that has died reads as ready for a while.
  const allAnswer = inspection?.statuses.size === replicas;
  const isSettled = !membership?.progress && (isAlone || allAnswer);
  const pods = isRemade
    ? changing('VolumeGrowing', 'Giving future members the new volume size.')
    : await runMembers(context, datastore, volumes, replicas, isSettled);
  if (membership) {
    await removeLeftVolumes(context, datastore, replicas);
  }
  const didUpkeep =
    inspection &&
    isSettled &&
    !pods &&
    allAnswer &&
    (await maintain(context, datastore, inspection, volumes.quota));
  const full =
    inspection && isFull(inspection)
      ? fullTrouble(context, volumes.quota)
      : undefined;
  const trouble =
    (inspection
      ? undefined
      : lostDataTrouble(context, datastore, { members, replicas })) ??
    (volumes.trouble?.patienceMs === 0 ? volumes.trouble : undefined) ??
    whyMembersWait(membership, pods) ??
    volumes.trouble ??
    full ??
    (isAlone ? undefined : unreachable);

  if (trouble || didUpkeep) {
    runtime.forget(INSPECT);
  }
  found.datastoreIsChanging =
    Boolean(membership?.progress ?? pods?.planned) &&
    !hasCondition(context.cluster, 'Stalled');
  const isUnheard = !isAlone && trouble && answer && !allAnswer;
  const recheckInMs = didUpkeep
    ? AGAIN_MS
    : paced(
        context.cluster,
        'DatastoreReady',
        trouble?.recheckInMs ?? (isUnheard ? AGAIN_MS : pollMs(context)),
      );
  if (!trouble) {
    return { outcome: 'done', recheckInMs };
  }
  // A lone member that is about to restart must not have its servers started beside it.
  const usable = isAlone
    ? !pods ||
      pods.reason === 'NoRoomToRestart' ||
      isRemade ||
      (!pods.planned && (await isAboutToServe(context, datastore)))
    : ready > members / 2;
  return { ...trouble, recheckInMs, usable };
}

export const datastoreStep: Step = {
  condition: 'DatastoreReady',
  async run(context) {
    const { plan, objects, found } = context;
    await objects.ensure(datastoreService(plan));
    const datastore = new Datastore(
      datastoreAccess(context),
      await podsOf(context, 'datastore'),
      await claimsOf(context, 'datastore'),
    );
    // Servers and kubelets remember revisions that a new, empty datastore has never had, so they must restart.
    found.dataEpoch = plan.spec.storage.ephemeral
      ? datastore.pods.get(0)?.metadata.uid
      : undefined;
    return reconcile(context, datastore).finally(() => datastore.close());
  },
};
