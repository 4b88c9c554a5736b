import { nameLists } from './nameLists';

const named = (count: number, length: number): string[] =>
  Array.from({ length: count }, (_, n) => `till-${n}`.padEnd(length, 'x'));

describe('the lists of names for the history', () => {
  it.each([
    [0, 20],
    [1_000, 20],
    [31, 253],
  ])('hold all of %d names of %d characters, uncut', (count, length) => {
    const names = named(count, length);

    const lists = nameLists(names);

    expect(lists.flatMap(list => list.split(', '))).toEqual(names);
    expect(lists.filter(list => list.length > 900)).toEqual([]);
  });

  it('count the names that have no room', () => {
    const lists = nameLists(named(100, 253));

    expect(lists).toHaveLength(30);
    expect(lists[29]).toMatch(/till-89x+ and 10 more$/);
  });
});
