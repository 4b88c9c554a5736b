import { formatFailures, formatFileTimes } from './fileResults.ts';

it('gives each file its time, slowest first', () => {
  const files = [
    { name: '/repo/a.test.ts', startTime: 1_000, endTime: 1_250, message: '' },
    {
      name: '/repo/src/b.test.ts',
      startTime: 1_000,
      endTime: 62_000,
      message: '',
    },
  ];

  expect(formatFileTimes(files, '/repo')).toEqual([
    '   61.0 s  src/b.test.ts',
    '    0.3 s  a.test.ts',
  ]);
});

describe('failures', () => {
  const linesOf = (message: string) =>
    formatFailures(
      { name: '/repo/a.test.ts', startTime: 0, endTime: 1, message },
      '/repo',
    );

  it('are repeated as plain text, under the name of their file', () => {
    expect(linesOf('\u001b[1m  ● adds\u001b[22m\n\n    Expected: 2\n')).toEqual(
      ['In a.test.ts:', '  ● adds', '    Expected: 2'],
    );
  });

  it('are cut to their start', () => {
    const lines = linesOf(`${'x'.repeat(1_000)}\n`.repeat(1_000));

    expect([lines.length, lines[1].length]).toEqual([41, 300]);
  });

  it('take no line for a file that has passed', () => {
    expect(linesOf('')).toEqual([]);
  });
});
