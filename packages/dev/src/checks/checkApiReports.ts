import { writeFileSync } from 'node:fs';
import {
  extractApiReports,
  type ApiReport,
} from '../packages/extractApiReports.ts';
import { tidyApiReport } from '../packages/tidyApiReport.ts';
import { readIfPresent } from '../system/files.ts';
import { print } from '../system/output.ts';
import { inRepo } from '../system/paths.ts';
import { oneCheck, sum, type Tally } from './Tally.ts';

function checkReport(report: ApiReport, write: boolean): Tally {
  const path = inRepo(report.path);
  const text = tidyApiReport(report.text);
  if (write) {
    writeFileSync(path, text);
  }
  const problems = [...report.problems];
  if (readIfPresent(path) !== text) {
    problems.push(`${report.path} is stale. Run ./dev yarn generate.`);
  }
  problems.forEach(problem => print(problem));
  return oneCheck(problems.length === 0);
}

/** Compares each committed report with the package's exports, or with `write` replaces it. */
export function checkApiReports(write: boolean): Tally {
  return sum(extractApiReports().map(report => checkReport(report, write)));
}
