// A program of its own, since its compilers would block the scheduler. It prints the problems of each report as JSON.
import { writeFileSync } from 'node:fs';
import {
  extractApiReports,
  type ApiReport,
} from '../packages/extractApiReports.ts';
import { tidyApiReport } from '../packages/tidyApiReport.ts';
import { readIfPresent } from '../system/files.ts';
import { print } from '../system/output.ts';
import { inRepo } from '../system/paths.ts';

/** Compares a committed report with the package's exports, or with `write` replaces it. */
function checkReport(report: ApiReport, write: boolean): string[] {
  const path = inRepo(report.path);
  const text = tidyApiReport(report.text);
  if (write) {
    writeFileSync(path, text);
  }
  const problems = [...report.problems];
  if (readIfPresent(path) !== text) {
    problems.push(`${report.path} is stale. Run ./dev yarn generate.`);
  }
  return problems;
}

const write = Boolean(process.env.WRITE_GENERATED_FILES);
print(
  JSON.stringify(extractApiReports().map(each => checkReport(each, write))),
);
