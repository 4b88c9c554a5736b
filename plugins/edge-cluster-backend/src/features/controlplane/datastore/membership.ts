import type { V1Secret } from '@kubernetes/client-node';
import { admission, peerUrl } from '../../../distributions/common/datastore';
import { changing, type NotReady, waiting } from '../../../engine/results';
import { Kinds } from '../../../kube/objects';
import { secretFiles } from '../../../kube/secrets';
import { podName } from '../../../model/names';
import { errorMessage } from '../../../util/errorMessage';
import { deletePods, isReady } from '../../../engine/workloads/pods';
import { StepContext } from '../../../engine/Step';
import type { Datastore, Inspection } from './Datastore';
import { MembershipChange, nextChange, MemberSlot } from './nextChange';

// How etcd's members come and go. Each ordinal of the StatefulSet is a slot for one member.
//
// 1. A pod without data starts etcd only if the admission Secret names it. At first that Secret names
//    datastore-0 as the founder. Once that pod has run, admitFounder takes the name away, so a pod that has lost
//    its volume can never start a second, empty datastore. Only an ephemeral datastore is founded again.
// 2. From the leader's member list, nextChange picks one change for this reconcile, and `perform` makes it.
// 3. To grow, a learner is added, the Secret names it, and it is promoted once it has caught up.
// 4. To shrink, the members that stay must all answer. The others are then removed one by one, those that
//    are down first. A leader that must leave first hands the leadership to datastore-0.
// 5. A member that has lost its data is removed, its volume is deleted, and its slot is filled as in 3.
//
// Without a quorum nothing is changed. datastoreStep then keeps a pod for every member that there may be.

// No event says that a learner has caught up, or that etcd is ready for the next change.
const RECHECK_MS = 500;

export interface Membership {
  /** The slots after this reconcile's change. */
  slots: MemberSlot[];
  /** Undefined if the members are the ones wanted. */
  progress?: NotReady;
}

/** Lets datastore-0 found the datastore, but only until it has run once. Returns whether it has. */
export async function admitFounder(
  { plan, objects, status }: StepContext,
  datastore: Datastore,
): Promise<boolean> {
  const founder = admission(plan, 'founder');
  const state = secretFiles(
    await objects.find<V1Secret>(Kinds.Secret, founder.metadata),
  ).ETCD_INITIAL_CLUSTER_STATE;
  const hasRun =
    !plan.spec.storage.ephemeral &&
    (state === 'existing' ||
      Boolean(status.datastore?.members) ||
      isReady(datastore.pods.get(0)));
  if (!hasRun || state !== 'existing') {
    await objects.ensure(hasRun ? admission(plan, 'nobody') : founder);
  }
  return hasRun;
}

async function perform(
  context: StepContext,
  datastore: Datastore,
  leader: number,
  { action, slot: { ordinal, member } }: MembershipChange,
): Promise<void> {
  const etcd = await datastore.member(leader);
  const id = String(member?.id);
  const deletePod = (): Promise<void> =>
    deletePods(context, [{ pod: datastore.pods.get(ordinal) }]);
  const actions: Record<MembershipChange['action'], () => Promise<void>> = {
    add: () => etcd.addLearner(peerUrl(ordinal)),
    promote: () => etcd.promote(id),
    moveLeader: () => etcd.moveLeader(id),
    remove: () => etcd.remove(id),
    // A new pod reads its admission sooner than the kubelet's back-off would allow.
    restart: deletePod,
    wipe: async () => {
      const claim = datastore.claims.get(ordinal);
      if (claim) {
        await context.objects.remove(
          Kinds.PersistentVolumeClaim,
          claim.metadata,
        );
      }
      await deletePod();
    },
    wait: async () => {},
  };
  await actions[action]();
}

function describe({ action, slot }: MembershipChange, wanted: number): string {
  const name = podName('datastore', slot.ordinal);
  if (
    action === 'moveLeader' ||
    (action === 'wait' && slot.member?.hasStarted)
  ) {
    return `Waiting for ${name} to take over from the members that leave.`;
  }
  if (slot.ordinal >= wanted) {
    return `Removing the member ${name}.`;
  }
  return action === 'remove' || action === 'wipe'
    ? `Replacing the member ${name}, which has lost its data.`
    : `Adding the member ${name}.`;
}

/** Writes the admission Secret for the learner that has yet to start, or for nobody if there is none. */
async function admitJoiner(
  { plan, objects }: StepContext,
  slots: MemberSlot[],
): Promise<void> {
  const members = slots.flatMap(({ member, ordinal }) =>
    member ? [ordinal] : [],
  );
  const joiner = slots.find(
    ({ member }) => member?.isLearner && !member.hasStarted,
  )?.ordinal;
  await objects.ensure(
    admission(plan, joiner === undefined ? 'nobody' : { joiner, members }),
  );
}

/** Takes one step towards the number of members that the spec asks for. */
export async function changeMembership(
  context: StepContext,
  datastore: Datastore,
  inspection: Inspection,
): Promise<Membership> {
  const wanted = context.plan.spec.servers;
  const before = datastore.slots(inspection);
  const change = nextChange(before, wanted);
  await admitJoiner(context, before);
  if (!change) {
    return { slots: before };
  }
  let slots = before;
  let refusal = '';
  try {
    await perform(context, datastore, inspection.leader, change);
    const members = await (await datastore.member(inspection.leader)).members();
    slots = datastore.slots({ ...inspection, members });
    await admitJoiner(context, slots);
  } catch (error) {
    // etcd refuses a change for a few seconds after the last, and until a learner has caught up.
    refusal = ` Not yet possible: ${errorMessage(error)}`;
  }
  return {
    slots,
    progress: {
      ...changing('MembersChanging', describe(change, wanted) + refusal),
      recheckInMs: RECHECK_MS,
    },
  };
}

/**
 * Chooses between a membership change's progress and a pod's own cause. The pod's cause says more,
 * unless the pod is merely starting, or exits because it has not been admitted yet.
 */
export function whyMembersWait(
  membership: Membership | undefined,
  pods: NotReady | undefined,
): NotReady | undefined {
  const { progress, slots = [] } = membership ?? {};
  if (!progress || !pods) {
    return progress ?? pods;
  }
  const isOrdinary =
    ['PodStarting', 'PodStopping', 'PodPending'].includes(pods.reason) ||
    slots.some(
      ({ member, disk }) => disk === 'empty' || (!member && disk === 'used'),
    );
  return isOrdinary
    ? progress
    : {
        ...pods,
        planned: true,
        recheckInMs: progress.recheckInMs,
        // A new member crashes until the host's DNS knows its address, so its crash loop gets the time of a long wait.
        ...(pods.reason === 'CrashLoop' && waiting(pods.reason, pods.message)),
      };
}
