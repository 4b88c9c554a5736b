import { toError } from '@backstage/errors';
import type { DatastoreStatus } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { datastoreService } from '../../../distributions/common/datastore';
import {
  changing,
  DONE,
  type NotReady,
  soonest,
} from '../../../engine/results';
import { pollInterval } from '../../../engine/status';
import { hasCondition } from '../../../kube/objects';
import { Datastore, datastoreAccess, Inspection } from './Datastore';
import { removeLeftVolumes, replicasFor, runMembers } from './memberPods';
import { changeMembership, admitFounder } from './membership';
import { maintain } from './upkeep';
import { growVolumes, recreateSetIfTooSmall } from './volumes';
import {
  volumeClaimsOf,
  containersOf,
  hasJustStarted,
  isReady,
  podsOf,
  setOf,
} from '../../../engine/workloads/pods';
import {
  Step,
  StepContext,
  StepResult,
  withLearned,
} from '../../../engine/Step';
import {
  type DatastoreState,
  datastoreStatus,
  datastoreTrouble,
  sizePollMs,
  unreachable,
} from './datastoreHealth';

declare module '../../../engine/Step' {
  interface Outputs {
    /** Members of the datastore are being added, removed or restarted, so no server should restart. */
    datastoreIsChanging?: boolean;
    datastoreCertificatesExpireAt?: number;
  }
}

const INSPECTION = 'inspect-datastore';
const INSPECTION_LIFE_MS = 60_000;
const BUSY_RECHECK_MS = 1_000;

/** Asks etcd about itself. The answer is cached, but a change in a pod refreshes it, since a server's restart may mean that etcd is full. */
async function inspect(
  context: StepContext,
  datastore: Datastore,
): Promise<Inspection | Error | undefined> {
  const { runtime, cluster, status } = context;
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
    INSPECTION,
    [cluster.metadata.generation, pods],
    () => datastore.inspect().catch(toError),
    soonest(sizePollMs(status.datastore), INSPECTION_LIFE_MS),
  );
}

/** Prepares the volumes, reads the datastore's state, and takes one step towards the wanted members. */
async function reconcileMembership(
  context: StepContext,
  datastore: Datastore,
): Promise<DatastoreState> {
  const { plan, status } = context;
  const isBootstrapped = await admitFounder(context, datastore);
  const set = await setOf(context, 'datastore');
  const volumes = await growVolumes(context, [...datastore.claims.values()]);
  const answer = await inspect(context, datastore);
  const [inspection, error] =
    answer instanceof Error ? [undefined, answer] : [answer];
  const isRecreating = await recreateSetIfTooSmall(context, set, volumes);
  const membership =
    inspection && isBootstrapped && !isRecreating
      ? await changeMembership(context, datastore, inspection)
      : undefined;
  const replicas = replicasFor(context, datastore, set, membership);
  // While etcd cannot be asked, the last count holds. A datastore that has run has at least one voter.
  const knownVoters =
    status.datastore?.members || (isBootstrapped || answer ? 1 : 0);
  const voters =
    membership?.slots.filter(({ member }) => member && !member.isLearner)
      .length ?? knownVoters;
  return {
    volumes,
    inspection,
    error,
    isRecreating,
    membership,
    replicas,
    voters,
    readyPods: [...datastore.pods.values()].filter(isReady).length,
    isSingle: replicas === 1 && plan.spec.servers === 1,
    // A pod on a node that has died reads as ready for a while, so only an answer counts.
    allAnswer: inspection?.statuses.size === replicas,
  };
}

/** Lets servers start as soon as etcd's container runs, before it is ready. Any earlier, they could crash-loop. */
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
    // Servers that are older than the member are not replaced until the member is ready.
    servers.every(
      ({ metadata }) =>
        metadata.creationTimestamp >=
        String(member?.metadata.creationTimestamp),
    )
  );
}

/** Whether the servers can use the datastore although its step is not done. */
async function isServing(
  context: StepContext,
  datastore: Datastore,
  state: DatastoreState,
  podTrouble: NotReady | undefined,
): Promise<boolean> {
  if (!state.isSingle) {
    return state.readyPods > state.voters / 2;
  }
  const keepsRunning =
    !podTrouble ||
    podTrouble.reason === 'NoRoomToRestart' ||
    state.isRecreating;
  // A single member that is about to restart must not have its servers started beside it.
  return (
    keepsRunning || (!podTrouble.planned && isAboutToServe(context, datastore))
  );
}

/** Runs the members' pods, does upkeep if all is calm, and says what is wrong, if anything. */
async function converge(
  context: StepContext,
  datastore: Datastore,
  state: DatastoreState,
  status: DatastoreStatus,
): Promise<StepResult> {
  const { cluster, runtime, plan } = context;
  const { inspection, membership, volumes, replicas, isSingle, allAnswer } =
    state;
  const isSettled = !membership?.progress && (isSingle || allAnswer);
  const { trouble: podTrouble, certificatesExpireAt } = state.isRecreating
    ? {
        trouble: changing(
          'VolumeGrowing',
          'Giving future members the new volume size.',
        ),
        certificatesExpireAt: Infinity,
      }
    : await runMembers(context, datastore, volumes, replicas, isSettled);
  if (membership) {
    await removeLeftVolumes(context, datastore, replicas);
  }
  const upkeep =
    inspection && isSettled && !podTrouble && allAnswer
      ? await maintain(context, datastore, inspection, volumes.quota)
      : {};
  const trouble = datastoreTrouble(plan, state, podTrouble, ordinal =>
    datastore.disk(ordinal),
  );
  if (trouble || upkeep.didWork) {
    runtime.invalidate(INSPECTION);
  }
  const awaitsAnswer =
    !isSingle && trouble && (inspection ?? state.error) && !allAnswer;
  const pollMs =
    trouble?.recheckInMs ??
    (awaitsAnswer ? BUSY_RECHECK_MS : sizePollMs(status));
  return {
    ...(trouble
      ? {
          ...trouble,
          usable: await isServing(context, datastore, state, podTrouble),
        }
      : DONE),
    recheckInMs: upkeep.didWork
      ? BUSY_RECHECK_MS
      : pollInterval(cluster, 'DatastoreReady', pollMs),
    status: {
      datastore: {
        ...status,
        defragmentedAt: upkeep.defragmentedAt ?? status.defragmentedAt,
      },
    },
    conditions: upkeep.failure && { DatastoreChecked: upkeep.failure },
    outputs: {
      // Servers and kubelets remember revisions that a new, empty datastore has never had, so they restart with its pod.
      dataEpoch: plan.spec.storage.ephemeral
        ? datastore.pods.get(0)?.metadata.uid
        : undefined,
      datastoreIsChanging:
        Boolean(membership?.progress ?? podTrouble?.planned) &&
        !hasCondition(cluster, 'Stalled'),
      datastoreCertificatesExpireAt: certificatesExpireAt,
    },
  };
}

/** Runs the cluster's etcd, with one member for each server. membership.ts explains how members come and go. */
export const datastoreStep: Step = {
  condition: 'DatastoreReady',
  modes: ['Running', 'ControlPlaneOnly'],
  needs: ['IdentityReady', 'HostHasRoom'],
  async run(context) {
    await context.objects.ensure(datastoreService(context.plan));
    const datastore = new Datastore(
      datastoreAccess(context),
      await podsOf(context, 'datastore'),
      await volumeClaimsOf(context, 'datastore'),
    );
    try {
      const state = await reconcileMembership(context, datastore);
      const status = datastoreStatus(context.status.datastore, state);
      return await withLearned(
        {
          status: { datastore: status },
          conditions: { DatastoreChecked: unreachable(state) },
        },
        converge(context, datastore, state, status),
      );
    } finally {
      datastore.close();
    }
  },
};
