import { memoized } from './memoized';

it('works once for equal arguments, and forgets the least recent', () => {
  let runs = 0;
  const run = memoized((_input: object) => ++runs, 2);
  const inputs = [{ a: 1, b: 2 }, { b: 2, a: 1 }, { a: 2 }, { a: 3 }];
  expect([...inputs, inputs[2], inputs[0]].map(input => run(input))).toEqual([
    1, 1, 2, 3, 2, 4,
  ]);
});
