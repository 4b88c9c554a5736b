import { LargeLists } from './LargeLists';

function listOf(length: number) {
  const lists = new LargeLists<number>();
  let reads = 0;
  /** Gives the number of the read that the rows came from. */
  const read = async (version?: number, key = 'a') =>
    (
      await lists.read(key, version, async () => Array(length).fill(++reads))
    )[0];
  return { lists, read };
}

it('shares a long list until its version changes, and then the next read', async () => {
  const { read } = listOf(1_000);
  expect([await read(7), await read(7), await read(7, 'b')]).toEqual([1, 1, 2]);
  expect(await Promise.all([read(8), read(8)])).toEqual([3, 3]);
});

it.each([
  ['a short list', 999, 7],
  ['a list that is not watched', 1_000, undefined],
])('reads %s every time', async (_what, length, version) => {
  const { read } = listOf(length);
  expect([await read(version), await read(version)]).toEqual([1, 2]);
});

it('does not keep a failure', async () => {
  const { lists, read } = listOf(1_000);
  await read(7);
  await expect(
    lists.read('a', 8, () => Promise.reject(new Error('down'))),
  ).rejects.toThrow('down');
  expect(await read(8)).toBe(2);
});
