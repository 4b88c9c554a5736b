import type { V1Secret } from '@kubernetes/client-node';
import { admission, peerUrl } from '../../../distributions/common/datastore';
import { Kinds } from '../../../kube/objects';
import { secretFiles } from '../../../kube/secrets';
import { podName } from '../../../model/names';
import { errorMessage } from '../../../util/errorMessage';
import { deletePods, isReady } from '../../../engine/workloads/pods';
import {
  changing,
  LONG_STALL_MS,
  StepContext,
  NotReady,
} from '../../../engine/Step';
import type { Datastore, Inspection } from './Datastore';
import { MembershipChange, nextChange, MemberSlot } from './nextChange';

// No event says that a learner has caught up, or that etcd is ready for the next change.
const RECHECK_MS = 500;

export interface Membership {
  /** As they are after any change. */
  seats: MemberSlot[];
  /** Undefined if the members are the ones wanted. */
  progress?: NotReady;
}

/** Once a datastore has run, no pod may found another. Returns whether that is so. */
export async function endBootstrap(
  { plan, objects, record }: StepContext,
  datastore: Datastore,
): Promise<boolean> {
  const founder = admission(plan, 'founder');
  const state = secretFiles(
    await objects.find<V1Secret>(Kinds.Secret, founder.metadata),
  ).ETCD_INITIAL_CLUSTER_STATE;
  const isFounded =
    !plan.spec.storage.ephemeral &&
    (state === 'existing' ||
      Boolean(record.datastore?.members) ||
      isReady(datastore.pods.get(0)));
  if (!isFounded || state !== 'existing') {
    await objects.ensure(isFounded ? admission(plan, 'nobody') : founder);
  }
  return isFounded;
}

async function perform(
  context: StepContext,
  datastore: Datastore,
  leader: number,
  { action, seat: { ordinal, member } }: MembershipChange,
): Promise<void> {
  const etcd = await datastore.member(leader);
  const id = String(member?.id);
  const deletePod = (): Promise<void> =>
    deletePods(context, [{ pod: datastore.pods.get(ordinal) }]);
  const actions: Record<MembershipChange['action'], () => Promise<void>> = {
    add: () => etcd.addLearner(peerUrl(ordinal)),
    promote: () => etcd.promote(id),
    handOver: () => etcd.handOverTo(id),
    remove: () => etcd.remove(id),
    // Sooner than the kubelet's back-off would.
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

function describe({ action, seat }: MembershipChange, wanted: number): string {
  const name = podName('datastore', seat.ordinal);
  if (action === 'handOver' || (action === 'wait' && seat.member?.hasStarted)) {
    return `Waiting for ${name} to take over from the members that leave.`;
  }
  if (seat.ordinal >= wanted) {
    return `Removing the member ${name}.`;
  }
  return action === 'remove' || action === 'wipe'
    ? `Replacing the member ${name}, which has lost its data.`
    : `Adding the member ${name}.`;
}

/** Lets in a learner that has yet to start, and otherwise nobody. */
async function admitJoiner(
  { plan, objects }: StepContext,
  seats: MemberSlot[],
): Promise<void> {
  const members = seats.flatMap(({ member, ordinal }) =>
    member ? [ordinal] : [],
  );
  const joiner = seats.find(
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
  const before = datastore.seats(inspection);
  const change = nextChange(before, wanted);
  await admitJoiner(context, before);
  if (!change) {
    return { seats: before };
  }
  let seats = before;
  let refusal = '';
  try {
    await perform(context, datastore, inspection.leader, change);
    const members = await (await datastore.member(inspection.leader)).members();
    seats = datastore.seats({ ...inspection, members });
    await admitJoiner(context, seats);
  } catch (error) {
    // etcd refuses a change for a few seconds after the last, and until a learner has caught up.
    refusal = ` Not yet possible: ${errorMessage(error)}`;
  }
  return {
    seats,
    progress: {
      ...changing('MembersChanging', describe(change, wanted) + refusal),
      recheckInMs: RECHECK_MS,
    },
  };
}

/** During a change, a pod's own trouble says most, unless it is an ordinary start or a refusal that is met by design. */
export function whyMembersWait(
  membership: Membership | undefined,
  pods: NotReady | undefined,
): NotReady | undefined {
  const { progress, seats = [] } = membership ?? {};
  if (!progress || !pods) {
    return progress ?? pods;
  }
  const isOrdinary =
    ['PodStarting', 'PodStopping', 'PodPending'].includes(pods.reason) ||
    seats.some(
      ({ member, disk }) => disk === 'empty' || (!member && disk === 'used'),
    );
  return isOrdinary
    ? progress
    : {
        ...pods,
        planned: true,
        recheckInMs: progress.recheckInMs,
        // A joiner exits until the host's DNS has its new address.
        patienceMs:
          pods.reason === 'CrashLoop' ? LONG_STALL_MS : pods.patienceMs,
      };
}
