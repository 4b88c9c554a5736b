/** A place in the datastore, and what is known of the pod and volume in it. */
export interface MemberSlot {
  ordinal: number;
  member?: { id: string; isLearner: boolean; hasStarted: boolean };
  answers: boolean;
  isLeader: boolean;
  /** Its pod has failed more often than a stale DNS answer can explain. */
  keepsFailing: boolean;
  disk:
    | 'none'
    /** Its pod has found no data, and has not been admitted. */
    | 'empty'
    /** The host has lost the volume. */
    | 'lost'
    /** It has been written to, as far as we can tell. */
    | 'used'
    /** Its pod has yet to run, or it is being deleted. */
    | 'unknown';
}

export interface MembershipChange {
  action:
    | 'add'
    | 'restart'
    | 'promote'
    | 'handOver'
    | 'remove'
    | 'wipe'
    | 'wait';
  seat: MemberSlot;
}

function hasLostData({ member, answers, disk }: MemberSlot): boolean {
  return (
    !answers &&
    (member?.hasStarted ? ['empty', 'lost'] : ['lost']).includes(disk)
  );
}

function joining(seat: MemberSlot): MembershipChange['action'] {
  if (seat.member?.hasStarted) {
    return 'promote';
  }
  if (seat.disk === 'used' && seat.keepsFailing) {
    // It may hold the data of an earlier member.
    return 'remove';
  }
  return seat.disk === 'empty' ? 'restart' : 'wait';
}

function filling({ disk }: MemberSlot): MembershipChange['action'] {
  if (disk === 'unknown') {
    return 'wait';
  }
  // etcd never takes back the data of a member that it has removed.
  return disk === 'none' || disk === 'empty' ? 'add' : 'wipe';
}

/**
 * The one thing to do next, in a datastore that has a quorum, to bring it to its first `wanted` seats.
 * A member joins as a learner, which has no vote to lose, and none leaves before all that stay are in.
 */
export function nextChange(
  seats: MemberSlot[],
  wanted: number,
): MembershipChange | undefined {
  const staying = seats.slice(0, wanted);
  const surplus = seats.slice(wanted).reverse();
  const useless =
    surplus.find(({ member }) => member?.isLearner) ??
    seats.find(seat => seat.member && hasLostData(seat));
  if (useless) {
    return { action: 'remove', seat: useless };
  }
  const learner = staying.find(({ member }) => member?.isLearner);
  if (learner) {
    return { action: joining(learner), seat: learner };
  }
  const vacant = staying.find(({ member }) => !member);
  if (vacant) {
    return { action: filling(vacant), seat: vacant };
  }
  const leavers = surplus.filter(({ member }) => member);
  // Removing one that works first would leave the quorum to one that does not.
  const leaver = leavers.find(({ answers }) => !answers) ?? leavers[0];
  if (!leaver) {
    return undefined;
  }
  const down = staying.find(({ answers }) => !answers);
  if (down) {
    return { action: 'wait', seat: down };
  }
  return leaver.isLeader
    ? { action: 'handOver', seat: staying[0] }
    : { action: 'remove', seat: leaver };
}
