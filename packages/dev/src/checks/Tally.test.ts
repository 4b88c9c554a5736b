import { tallyJest, type JestReport } from './Tally.ts';

const clean: JestReport = {
  numPassedTests: 3,
  numFailedTests: 0,
  numPendingTests: 0,
  numTodoTests: 0,
  numRuntimeErrorTestSuites: 0,
};

describe('tallyJest', () => {
  it.each<[string, Partial<JestReport>, number, number]>([
    ['a clean run', {}, 0, 0],
    ['failed tests', { numFailedTests: 2 }, 1, 2],
    ['skipped tests', { numPendingTests: 2, numTodoTests: 1 }, 0, 3],
    ['suites that do not load', { numRuntimeErrorTestSuites: 2 }, 1, 2],
    ['a run with no test', { numPassedTests: 0 }, 0, 1],
    ['a failure outside any test', {}, 1, 1],
  ])('counts %s', (_, change, exitCode, failed) => {
    const report = { ...clean, ...change };
    expect(tallyJest(report, { exitCode, args: [] })).toEqual({
      passed: report.numPassedTests,
      failed,
    });
  });

  it('fails a run that wrote no report', () => {
    expect(tallyJest(undefined, { exitCode: 0, args: [] }).failed).toBe(1);
  });

  it('does not count what a name filter left out', () => {
    const report = { ...clean, numPendingTests: 9 };
    expect(tallyJest(report, { exitCode: 0, args: ['-t', 'x'] }).failed).toBe(
      0,
    );
  });
});
