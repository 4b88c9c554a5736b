export interface Tally {
  passed: number;
  failed: number;
}

/** The counts in jest's `--json` report. */
export interface JestReport {
  numPassedTests: number;
  numFailedTests: number;
  numPendingTests: number;
  numTodoTests: number;
  numRuntimeErrorTestSuites: number;
}

export function oneCheck(passed: boolean): Tally {
  return { passed: Number(passed), failed: Number(!passed) };
}

export function sum(tallies: Tally[]): Tally {
  return {
    passed: tallies.reduce((total, { passed }) => total + passed, 0),
    failed: tallies.reduce((total, { failed }) => total + failed, 0),
  };
}

export function formatTally({ passed, failed }: Tally): string {
  return `${passed} passed, ${failed} failed`;
}

/** Undefined if any run left no report. */
export function mergeReports(
  reports: Array<JestReport | undefined>,
): JestReport | undefined {
  const total = (count: keyof JestReport): number =>
    reports.reduce((subtotal, report) => subtotal + (report?.[count] ?? 0), 0);
  return reports.includes(undefined)
    ? undefined
    : {
        numPassedTests: total('numPassedTests'),
        numFailedTests: total('numFailedTests'),
        numPendingTests: total('numPendingTests'),
        numTodoTests: total('numTodoTests'),
        numRuntimeErrorTestSuites: total('numRuntimeErrorTestSuites'),
      };
}

/** Whatever kept a test from passing counts as a failure, and so does running none. */
export function tallyJest(
  report: JestReport | undefined,
  run: { exitCode: number; args: string[] },
): Tally {
  if (!report) {
    return oneCheck(false);
  }
  // Jest reports the tests that a name filter leaves out as skipped.
  const isFiltered = run.args.some(arg =>
    /^(-t|--testNamePattern)(=|$)/.test(arg),
  );
  const passed = report.numPassedTests;
  const failed =
    report.numFailedTests +
    report.numRuntimeErrorTestSuites +
    report.numTodoTests +
    (isFiltered ? 0 : report.numPendingTests);
  const wentWrong = run.exitCode !== 0 || passed === 0;
  return { passed, failed: Math.max(failed, Number(wentWrong)) };
}
