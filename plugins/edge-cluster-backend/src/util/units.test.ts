import { durationMs, quantityOf } from './units';

it('reads durations and quantities', () => {
  expect([durationMs('1m30s'), quantityOf('2Ki')]).toEqual([90_000, 2048]);
});

it('throws for other text', () => {
  expect(() => durationMs('soon')).toThrow('"soon" is not a duration');
  expect(() => quantityOf('')).toThrow('"" is not a quantity');
});
