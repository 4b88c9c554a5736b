import fc from 'fast-check';
import { topK } from './topK';

it('gives what sorting everything would', () => {
  const byValue = (a: number[], b: number[]) => a[0] - b[0] || a[1] - b[1];
  fc.assert(
    fc.property(
      fc.array(fc.nat(30), { maxLength: 200, size: 'max' }),
      fc.integer({ min: 1, max: 40 }),
      (values, count) => {
        const items = values.map((value, index) => [value, index]);
        expect(topK(items, count, byValue)).toEqual(
          [...items].sort(byValue).slice(0, count),
        );
      },
    ),
    { seed: 7 },
  );
});

it.each([1, -1])(
  'compares few items twice in a sorted list (%d)',
  direction => {
    const items = Array.from({ length: 10_000 }, (_, index) => index);
    let comparisons = 0;
    topK(items, 50, (a, b) => {
      comparisons++;
      return direction * (a - b);
    });
    expect(comparisons).toBeLessThan(15_000);
  },
);
