/** One ordinal of the datastore: its member in etcd, if any, and what is known of its pod and volume. */
export interface MemberSlot {
  ordinal: number;
  member?: { id: string; isLearner: boolean; hasStarted: boolean };
  answers: boolean;
  isLeader: boolean;
  /** The pod has restarted too often for a delay in DNS to be the cause. */
  keepsFailing: boolean;
  disk: /** There is no pod and no volume. */
  | 'none'
    /** The pod has found no data, and has exited for lack of an admission. */
    | 'empty'
    /** The host has lost the volume. */
    | 'lost'
    /** The volume has been written to, as far as we can tell. */
    | 'used'
    /** The pod runs, has yet to run, or is being deleted. */
    | 'unknown';
}

export interface MembershipChange {
  action: /** Add a learner for the slot. */
  | 'add'
    /** Delete the pod, so that it reads its admission. */
    | 'restart'
    | 'promote'
    | 'moveLeader'
    | 'remove'
    /** Delete the pod and its volume. */
    | 'wipe'
    | 'wait';
  slot: MemberSlot;
}

function hasLostData({ member, answers, disk }: MemberSlot): boolean {
  return (
    !answers &&
    (member?.hasStarted ? ['empty', 'lost'] : ['lost']).includes(disk)
  );
}

/** The next action for a learner. */
function joining(slot: MemberSlot): MembershipChange['action'] {
  if (slot.member?.hasStarted) {
    return 'promote';
  }
  if (slot.disk === 'used' && slot.keepsFailing) {
    // The volume may hold the data of an earlier member, so the learner is removed and the slot is wiped.
    return 'remove';
  }
  return slot.disk === 'empty' ? 'restart' : 'wait';
}

/** The next action for a slot that has no member. */
function filling({ disk }: MemberSlot): MembershipChange['action'] {
  if (disk === 'unknown') {
    return 'wait';
  }
  // etcd never takes back the data of a member that it has removed.
  return disk === 'none' || disk === 'empty' ? 'add' : 'wipe';
}

/**
 * The one thing to do next, in a datastore that has a quorum, so that just its first `wanted` slots have members.
 * A member joins as a learner, which has no vote to lose, and no member leaves before all that stay have joined.
 */
export function nextChange(
  slots: MemberSlot[],
  wanted: number,
): MembershipChange | undefined {
  const staying = slots.slice(0, wanted);
  const surplus = slots.slice(wanted).reverse();
  const useless =
    surplus.find(({ member }) => member?.isLearner) ??
    slots.find(slot => slot.member && hasLostData(slot));
  if (useless) {
    return { action: 'remove', slot: useless };
  }
  const learner = staying.find(({ member }) => member?.isLearner);
  if (learner) {
    return { action: joining(learner), slot: learner };
  }
  const vacant = staying.find(({ member }) => !member);
  if (vacant) {
    return { action: filling(vacant), slot: vacant };
  }
  const leavers = surplus.filter(({ member }) => member);
  // A member that is down leaves first, or the quorum would come to depend on it.
  const leaver = leavers.find(({ answers }) => !answers) ?? leavers[0];
  if (!leaver) {
    return undefined;
  }
  const down = staying.find(({ answers }) => !answers);
  if (down) {
    return { action: 'wait', slot: down };
  }
  return leaver.isLeader
    ? { action: 'moveLeader', slot: staying[0] }
    : { action: 'remove', slot: leaver };
}
