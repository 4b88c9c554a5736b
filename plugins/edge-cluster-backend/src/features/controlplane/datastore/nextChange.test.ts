import fc from 'fast-check';
import { MembershipChange, nextChange, MemberSlot } from './nextChange';

const VOTER = { id: '1', isLearner: false, hasStarted: true };
const KINDS = {
  leader: { member: VOTER, answers: true, isLeader: true },
  voter: { member: VOTER, answers: true },
  down: { member: VOTER },
  emptied: { member: VOTER, disk: 'empty' },
  lost: { member: VOTER, disk: 'lost' },
  learner: { member: { ...VOTER, isLearner: true }, answers: true },
  invited: { member: { id: '1', isLearner: true, hasStarted: false } },
  refused: {
    member: { id: '1', isLearner: true, hasStarted: false },
    disk: 'empty',
  },
  stuck: {
    member: { id: '1', isLearner: true, hasStarted: false },
    disk: 'used',
    keepsFailing: true,
  },
  vacant: { disk: 'none' },
  removed: { disk: 'used' },
} satisfies Record<string, Partial<MemberSlot>>;
type Kind = keyof typeof KINDS;

const seatsOf = (kinds: Kind[]): MemberSlot[] =>
  kinds.map((kind, ordinal) => ({
    ...{
      ordinal,
      answers: false,
      isLeader: false,
      keepsFailing: false,
      disk: 'unknown',
    },
    ...KINDS[kind],
  }));

const votes = ({ member }: MemberSlot) => member && !member.isLearner;
const hasQuorum = (slots: MemberSlot[]) =>
  slots.filter(slot => votes(slot) && slot.answers).length >
  slots.filter(votes).length / 2;

/** What etcd and the host make of a change. A member that is only down comes back. */
function perform(
  slots: MemberSlot[],
  { action, slot }: MembershipChange,
): MemberSlot[] {
  const waited: Kind = slot.member?.isLearner ? 'learner' : 'voter';
  const kind = (
    {
      add: 'invited',
      restart: 'invited',
      wait: waited,
      promote: 'voter',
      moveLeader: 'leader',
      remove: slot.disk === 'empty' ? 'vacant' : 'removed',
      wipe: 'vacant',
    } as const
  )[action];
  return slots.map(other =>
    other === slot
      ? { ...seatsOf([kind])[0], ordinal: slot.ordinal }
      : { ...other, isLeader: other.isLeader && action !== 'moveLeader' },
  );
}

describe('nextChange', () => {
  it.each<[Kind[], number, string | undefined]>([
    [['leader', 'vacant', 'vacant'], 1, undefined],
    [['leader', 'down', 'voter'], 3, undefined],
    [['leader', 'vacant', 'vacant'], 3, 'add 1'],
    [['leader', 'refused', 'vacant'], 3, 'restart 1'],
    [['leader', 'stuck', 'vacant'], 3, 'remove 1'],
    [['leader', 'learner', 'vacant'], 3, 'promote 1'],
    [['leader', 'voter', 'removed'], 3, 'wipe 2'],
    [['emptied', 'leader', 'voter'], 3, 'remove 0'],
    [['leader', 'invited', 'vacant'], 1, 'remove 1'],
    [['leader', 'voter', 'voter'], 1, 'remove 2'],
    [['leader', 'down', 'voter'], 1, 'remove 1'],
    [['voter', 'voter', 'leader'], 1, 'moveLeader 0'],
    [['down', 'voter', 'leader'], 1, 'wait 0'],
    [['vacant', 'voter', 'leader'], 1, 'add 0'],
  ])('for %j and %i wanted is %s', (kinds, wanted, expected) => {
    const change = nextChange(seatsOf(kinds), wanted);
    expect(change && `${change.action} ${change.slot.ordinal}`).toBe(expected);
  });

  it('reaches the wanted members from any state with a quorum, and keeps the quorum on the way', () => {
    const kinds = fc.array(fc.constantFrom(...(Object.keys(KINDS) as Kind[])), {
      minLength: 3,
      maxLength: 3,
    });
    fc.assert(
      fc.property(
        kinds.map(seatsOf).filter(hasQuorum),
        fc.constantFrom(1, 3),
        (start, wanted) => {
          let slots = start;
          for (let steps = 0; ; steps++) {
            const change = nextChange(slots, wanted);
            if (!change) {
              break;
            }
            slots = perform(slots, change);
            expect(hasQuorum(slots)).toBe(true);
            expect(steps).toBeLessThan(15);
          }
          expect(slots.filter(({ member }) => member)).toMatchObject(
            [0, 1, 2]
              .slice(0, wanted)
              .map(ordinal => ({ ordinal, member: VOTER })),
          );
        },
      ),
      { seed: 5, numRuns: 1_000 },
    );
  });
});
