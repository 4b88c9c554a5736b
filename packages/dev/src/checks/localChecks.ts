import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { LocalPart } from '../commands/parseCommand.ts';
import { print } from '../system/output.ts';
import { inRepo, repoRoot } from '../system/paths.ts';
import { runQuietly, runVisibly } from '../system/run.ts';
import { installActionlint } from '../toolchain/cachedTools.ts';
import { findLockfileProblems } from './findLockfileProblems.ts';
import { runIntegrationTests, runUnitTests } from './runJest.ts';
import { oneCheck, type Tally } from './Tally.ts';

const TIMEOUT_MS = 15 * 60_000;

async function succeeds(program: string, ...args: string[]): Promise<Tally> {
  const exitCode = await runVisibly(program, args, { timeoutMs: TIMEOUT_MS });
  return oneCheck(exitCode === 0);
}

async function checkLockfile(): Promise<Tally> {
  const lockfile = readFileSync(inRepo('yarn.lock'), 'utf8');
  const problems = findLockfileProblems(lockfile);
  problems.forEach(problem => print(`yarn.lock: ${problem}`));
  return oneCheck(problems.length === 0);
}

async function checkApi(): Promise<Tally> {
  await runQuietly('tsc', [], { timeoutMs: TIMEOUT_MS });
  // Loaded late: it brings two compilers, which would slow every other command.
  const { checkApiReports } = await import('./checkApiReports.ts');
  return checkApiReports(Boolean(process.env.WRITE_GENERATED_FILES));
}

async function checkWorkflows(): Promise<Tally> {
  const files = globSync('.github/workflows/*.{yaml,yml}', { cwd: repoRoot() });
  return succeeds(join(await installActionlint(), 'actionlint'), ...files);
}

/** The parts of `./dev test` that need no running stack. */
export const localChecks: Record<
  LocalPart,
  (jestArgs: string[]) => Promise<Tally>
> = {
  format: () => succeeds('prettier', '--check', '.'),
  lint: () => succeeds('backstage-cli', 'repo', 'lint', '--max-warnings=0'),
  types: () => succeeds('tsc'),
  api: checkApi,
  lockfile: checkLockfile,
  workflows: checkWorkflows,
  unit: runUnitTests,
  integration: runIntegrationTests,
};
