import { nextToDefragment } from './upkeep';

const MIB = 1024 ** 2;

/** Each member is its file's size and the part in use, in MiB. The first leads. */
function next(members: Array<[number, number]>, compacted: number[] = []) {
  const statuses = new Map(
    members.map(([file, used], ordinal) => [
      ordinal,
      {
        isLeader: ordinal === 0,
        revision: '1',
        fileBytes: file * MIB,
        usedBytes: used * MIB,
      },
    ]),
  );
  return nextToDefragment(statuses, 2048 * MIB, new Set(compacted));
}

describe('nextToDefragment', () => {
  it.each<[string, [number, number], number | undefined]>([
    ['little to win', [90, 2], undefined],
    ['mostly in use', [1000, 600], undefined],
    ['half free', [1000, 500], 0],
    ['near the quota', [1700, 1600], 0],
    ['near the quota, with little to win', [1700, 1650], undefined],
  ])('of a member that is %s', (_what, member, expected) => {
    expect(next([member])).toBe(expected);
  });

  it('takes the leader last', () => {
    const [loose, tight]: Array<[number, number]> = [
      [1000, 100],
      [100, 100],
    ];
    expect(next([loose, loose, loose])).toBe(1);
    expect(next([loose, tight, loose])).toBe(2);
    expect(next([loose, tight, tight])).toBe(0);
    expect(next([tight, tight, tight], [0, 2])).toBe(2);
  });
});
