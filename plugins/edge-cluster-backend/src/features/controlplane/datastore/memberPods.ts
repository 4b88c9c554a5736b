import { datastoreWorkload } from '../../../distributions/common/datastore';
import type { NotReady } from '../../../engine/results';
import { Kinds } from '../../../kube/objects';
import { MAX_SERVERS } from '../../../model/names';
import {
  dueForReplacement,
  PodState,
  podStates,
  restartsOf,
  StatefulSet,
} from '../../../engine/workloads/pods';
import { replacePods } from '../capacity/replacePods';
import { outputOf, StepContext } from '../../../engine/Step';
import {
  ensureBudget,
  ensureWorkload,
  workloadTrouble,
} from '../../../engine/workloads/workloads';
import type { Datastore } from './Datastore';
import type { Membership } from './membership';
import { awaitsRemount, Volumes } from './volumes';

/** One pod for each member. While etcd cannot be asked, one for each member that there may be. */
export function replicasFor(
  { plan, status }: StepContext,
  { claims }: Datastore,
  set: StatefulSet | undefined,
  membership: Membership | undefined,
): number {
  const present = set?.spec?.replicas ?? 0;
  if (membership) {
    const last = membership.slots.findLastIndex(({ member }) => member);
    return Math.max(last + 1, Math.min(present, plan.spec.servers));
  }
  const known = present || Math.max(-1, ...claims.keys()) + 1;
  return Math.min(
    Math.max(known, status.datastore?.members ?? 0, 1),
    MAX_SERVERS,
  );
}

/** Ephemeral data is lost with its pod, so that pod is never replaced unless it keeps crashing. */
function keepEphemeralPod(
  { plan, cluster }: StepContext,
  state: PodState,
): PodState {
  const isBackingOff =
    state.pod?.status?.containerStatuses?.[0]?.state?.waiting?.reason ===
    'CrashLoopBackOff';
  const holdsData =
    plan.spec.storage.ephemeral &&
    cluster.status?.apiFirstUpAt &&
    !(isBackingOff && restartsOf(state.pod) >= 3);
  return holdsData ? { ...state, template: 'current' } : state;
}

export async function runMembers(
  context: StepContext,
  { claims }: Datastore,
  { size, quota }: Volumes,
  replicas: number,
  mayInterrupt: boolean,
): Promise<{ trouble?: NotReady; certificatesExpireAt: number }> {
  const { plan, distribution } = context;
  const identity = outputOf(context, 'identity');
  const { set, certificatesExpireAt } = await ensureWorkload(
    context,
    'datastore',
    {
      ...datastoreWorkload(plan, identity, distribution.datastoreImage, quota),
      replicas,
      dataSize: size,
    },
  );
  await ensureBudget(context, 'datastore', set);
  const states = (await podStates(context, 'datastore', set)).map(state =>
    awaitsRemount(claims.get(state.ordinal), state.pod, Date.now())
      ? { ...state, template: 'outdated' as const }
      : keepEphemeralPod(context, state),
  );
  const due = dueForReplacement(states, mayInterrupt);
  const trouble =
    (await replacePods(context, 'datastore', set, due)) ??
    (await workloadTrouble(context, 'datastore', set, states));
  return { trouble, certificatesExpireAt };
}

/** Deletes the volumes of former members. Call it only with a count that etcd itself has confirmed. */
export async function removeLeftVolumes(
  { objects }: StepContext,
  { claims }: Datastore,
  replicas: number,
): Promise<void> {
  for (const [ordinal, { metadata }] of claims) {
    if (ordinal >= replicas) {
      await objects.remove(Kinds.PersistentVolumeClaim, metadata);
    }
  }
}
