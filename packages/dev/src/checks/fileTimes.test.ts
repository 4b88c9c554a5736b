import { formatFileTimes } from './fileTimes.ts';

it('gives each file its time, slowest first', () => {
  const files = [
    { name: '/repo/a.test.ts', startTime: 1_000, endTime: 1_250 },
    { name: '/repo/src/b.test.ts', startTime: 1_000, endTime: 62_000 },
  ];

  expect(formatFileTimes(files, '/repo')).toEqual([
    '   61.0 s  src/b.test.ts',
    '    0.3 s  a.test.ts',
  ]);
});
