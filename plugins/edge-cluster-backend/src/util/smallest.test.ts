import fc from 'fast-check';
import { smallest } from './smallest';

it('gives what sorting everything would, ties in their order', () => {
  const byValue = (a: number[], b: number[]) => a[0] - b[0];
  fc.assert(
    fc.property(
      fc.array(fc.nat(30), { maxLength: 200, size: 'max' }),
      fc.integer({ min: 1, max: 40 }),
      (values, count) => {
        const items = values.map((value, index) => [value, index]);
        expect(smallest(items, count, byValue)).toEqual(
          [...items].sort(byValue).slice(0, count),
        );
      },
    ),
    { seed: 7 },
  );
});
