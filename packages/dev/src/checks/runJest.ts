import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { readJson } from '../system/files.ts';
import type { Write } from '../system/output.ts';
import { inRepo } from '../system/paths.ts';
import { runQuietly, runVisibly, type RunOptions } from '../system/run.ts';
import type { FileResult } from './fileResults.ts';
import type { JestReport } from './Tally.ts';
import { withPostgres } from './withPostgres.ts';

type Report = JestReport & { testResults: FileResult[] };

export interface JestRun {
  report: Report;
  exitCode: number;
  args: string[];
}

/** How jest is run on packages/e2e. */
export interface E2eOptions {
  /** The user's arguments, and any others. */
  args: string[];
  env?: NodeJS.ProcessEnv;
  config?: string;
}

const TIMEOUT_MS = 240 * 60_000;

// These two of Node 24's compilers now and then crash a busy process (nodejs/node#62393 and #64841).
const NODE_FLAGS = ['--no-sparkplug', '--no-maglev'];

const UNIT_FLAGS = [
  // A worker that passes this is replaced, and the new one must load everything again. Backstage's default is 1000M.
  '--workerIdleMemoryLimit=2000M',
  // Jest's 5 s is too short beside the other parts.
  '--testTimeout=30000',
];

/** Makes a run end by putting the stack back as it was. No other test may be using the stack then. */
export const RESTORE_STACK = '--globalTeardown=./src/harness/globalTeardown.ts';

async function runJest(
  program: string,
  args: string[],
  options: RunOptions & { write: Write },
): Promise<JestRun> {
  const dir = mkdtempSync(join(tmpdir(), 'edge-cluster-jest-'));
  const reportPath = join(dir, 'report.json');
  try {
    const exitCode = await runVisibly(
      process.execPath,
      [
        ...NODE_FLAGS,
        inRepo('node_modules/.bin', program),
        ...args,
        '--json',
        `--outputFile=${reportPath}`,
      ],
      { ...options, timeoutMs: TIMEOUT_MS },
    );
    const report = readJson<Report>(reportPath);
    if (!report) {
      throw new Error(`Jest ended with ${exitCode}, and left no report.`);
    }
    return { report, exitCode, args };
  } finally {
    rmSync(dir, { recursive: true, force: true });
  }
}

/** Every package with a `test` script, which packages/e2e does not have. */
export function runUnitTests(args: string[], write: Write): Promise<JestRun> {
  const defaults = UNIT_FLAGS.filter(
    flag => !args.some(arg => arg.startsWith(flag.split('=')[0])),
  );
  return withPostgres(connectionString =>
    runJest('backstage-cli', ['repo', 'test', ...args, ...defaults], {
      write,
      env: {
        // Outside CI the CLI would watch for changes.
        CI: 'true',
        BACKSTAGE_TEST_DATABASE_POSTGRES18_CONNECTION_STRING: connectionString,
      },
    }),
  );
}

function e2eCommand(
  patterns: string[],
  { args, env, config = 'jest.config.js' }: E2eOptions,
): [string[], RunOptions] {
  return [
    [...args, `--config=${inRepo('packages/e2e', config)}`, '--maxWorkers=1'],
    {
      cwd: inRepo('packages/e2e'),
      env: { ...env, EDGE_CLUSTER_TEST_FILES: JSON.stringify(patterns) },
    },
  ];
}

/** The test files that match both the patterns and the user's arguments. Patterns and paths start from packages/e2e/src. */
export async function listE2eFiles(
  patterns: string[],
  options: E2eOptions,
): Promise<string[]> {
  const [args, runOptions] = e2eCommand(patterns, options);
  const paths: string[] = JSON.parse(
    await runQuietly('jest', [...args, '--listTests', '--json'], runOptions),
  );
  return paths.map(path => relative(inRepo('packages/e2e/src'), path)).sort();
}

/** Runs the matching files one by one. */
export function runE2eFiles(
  patterns: string[],
  options: E2eOptions,
  write: Write,
): Promise<JestRun> {
  const [args, runOptions] = e2eCommand(patterns, options);
  return runJest('jest', args, { ...runOptions, write });
}
