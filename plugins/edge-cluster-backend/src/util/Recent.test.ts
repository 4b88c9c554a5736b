import { Recent } from './Recent';

afterEach(() => jest.useRealTimers());

it('reads again only for a caller that wants a newer result, or after a failure', async () => {
  jest.useFakeTimers();
  let reads = 0;
  const recent = new Recent(async () => {
    if (++reads === 2) {
      throw new Error('down');
    }
    return reads;
  });

  expect(await Promise.all([recent.get(100), recent.get(100)])).toEqual([1, 1]);
  jest.advanceTimersByTime(50);
  expect(await recent.get(100)).toBe(1);
  await expect(recent.get(10)).rejects.toThrow('down');
  expect(await recent.get(100)).toBe(3);
});
