import { Throttle } from './Throttle';

beforeEach(() => jest.useFakeTimers());
afterEach(() => jest.useRealTimers());

it('runs the first call at once and the last a second later, for each key', () => {
  const throttle = new Throttle(1_000);
  const ran: string[] = [];
  const call = (key: string, count: number) =>
    throttle.run(key, () => ran.push(`${key}${count}`));

  [1, 2, 3].forEach(count => call('a', count));
  call('b', 1);
  jest.advanceTimersByTime(999);
  expect(ran).toEqual(['a1', 'b1']);

  jest.advanceTimersByTime(1);
  call('a', 4);
  expect(ran).toEqual(['a1', 'b1', 'a3']);

  jest.advanceTimersByTime(2_000);
  expect(ran).toEqual(['a1', 'b1', 'a3', 'a4']);
  expect(jest.getTimerCount()).toBe(0);
});
