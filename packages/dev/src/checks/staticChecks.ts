import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { LocalPart } from '../commands/parseCommand.ts';
import { lastLines, type Write } from '../system/output.ts';
import { inRepo, repoRoot } from '../system/paths.ts';
import { runQuietly, runVisibly } from '../system/run.ts';
import { installActionlint } from '../toolchain/cachedTools.ts';
import { findLockfileProblems } from './findLockfileProblems.ts';
import type { Check } from './Part.ts';
import { oneCheck, sum, type Tally } from './Tally.ts';

const timeoutMs = 15 * 60_000;

function succeeds(program: string, ...args: string[]): Check {
  return async write =>
    oneCheck((await runVisibly(program, args, { timeoutMs, write })) === 0);
}

function judge(problems: string[], write: Write): Tally {
  problems.forEach(problem => write(`${problem}\n`));
  return oneCheck(problems.length === 0);
}

const checkLockfile: Check = async write => {
  const lockfile = readFileSync(inRepo('yarn.lock'), 'utf8');
  return judge(
    findLockfileProblems(lockfile).map(problem => `yarn.lock: ${problem}`),
    write,
  );
};

const checkApi: Check = async write => {
  await runQuietly('tsc', [], { timeoutMs });
  const output = await runQuietly(
    process.execPath,
    [inRepo('packages/dev/src/checks/checkApiReports.ts')],
    { timeoutMs },
  );
  const reports: string[][] = JSON.parse(lastLines(output, 1));
  return sum(reports.map(problems => judge(problems, write)));
};

const checkWorkflows: Check = async write => {
  const files = globSync('.github/workflows/*.{yaml,yml}', { cwd: repoRoot() });
  const actionlint = join(await installActionlint(), 'actionlint');
  return succeeds(actionlint, ...files)(write);
};

/** The parts of `./dev test` that run no test. */
export const staticChecks: Record<
  Exclude<LocalPart, 'unit' | 'integration'>,
  Check
> = {
  format: succeeds('prettier', '--check', '.'),
  lint: succeeds('backstage-cli', 'repo', 'lint', '--max-warnings=0'),
  types: succeeds('tsc'),
  api: checkApi,
  lockfile: checkLockfile,
  workflows: checkWorkflows,
};
