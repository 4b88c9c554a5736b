import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { installBareHost } from '@edge-cluster/sandbox';
import type { StackPart } from '../commands/parseCommand.ts';
import { readJson } from '../system/files.ts';
import { print, progress } from '../system/output.ts';
import { inCache, inRepo, repoRoot } from '../system/paths.ts';
import { runVisibly, type RunOptions } from '../system/run.ts';
import { installChromium } from '../toolchain/installChromium.ts';
import { formatFileTimes, type FileResult } from './fileTimes.ts';
import {
  mergeReports,
  tallyJest,
  type JestReport,
  type Tally,
} from './Tally.ts';
import { withPostgres } from './withPostgres.ts';

type JestPart = Exclude<StackPart, 'install'>;

type Report = JestReport & { testResults: FileResult[] };

const TIMEOUT_MS = 240 * 60_000;

const E2E = '**/packages/e2e/src';
// These restart the backend or the host, so nothing may run beside them.
const ALONE = '*.alone.*test.ts';
const NOT_E2E = `!${E2E}/{browser,install,integration}/**`;

function pass(workers: number, ...patterns: string[]): string[] {
  return [
    `--maxWorkers=${workers}`,
    ...patterns.map(pattern => `--testMatch=${pattern}`),
  ];
}

// Tests mostly wait for pods, so two files at a time suit even two cores.
const PASSES: Record<JestPart, string[][]> = {
  e2e: [
    pass(2, `${E2E}/**/*.test.ts`, NOT_E2E, `!**/${ALONE}`),
    pass(1, `${E2E}/**/${ALONE}`, NOT_E2E),
  ],
  browser: [
    pass(2, `${E2E}/browser/*.test.ts`, `!**/${ALONE}`),
    pass(1, `${E2E}/browser/${ALONE}`),
  ],
  bench: [pass(1, `${E2E}/bench/*.bench.ts`)],
};

/** Runs jest once for each list of arguments, and judges the runs as one. */
async function runJest(
  program: string,
  passes: string[][],
  options: RunOptions,
): Promise<Tally> {
  const dir = mkdtempSync(join(tmpdir(), 'edge-cluster-jest-'));
  const reports: Array<Report | undefined> = [];
  let exitCode = 0;
  try {
    for (const [index, args] of passes.entries()) {
      const reportPath = join(dir, `${index}.json`);
      const code = await runVisibly(
        program,
        [...args, '--json', `--outputFile=${reportPath}`],
        { ...options, timeoutMs: TIMEOUT_MS },
      );
      exitCode ||= code;
      reports.push(readJson<Report>(reportPath));
    }
    const files = reports.flatMap(report => report?.testResults ?? []);
    print(['Times by file:', ...formatFileTimes(files, repoRoot())].join('\n'));
    return tallyJest(mergeReports(reports), { exitCode, args: passes[0] });
  } finally {
    rmSync(dir, { recursive: true, force: true });
  }
}

/** Every package with a `test` script, which packages/e2e does not have. */
export function runUnitTests(jestArgs: string[]): Promise<Tally> {
  return withPostgres(connectionString =>
    runJest('backstage-cli', [['repo', 'test', ...jestArgs]], {
      env: {
        // Outside CI the CLI would watch for changes.
        CI: 'true',
        BACKSTAGE_TEST_DATABASE_POSTGRES18_CONNECTION_STRING: connectionString,
      },
    }),
  );
}

function runE2ePackage(
  passes: string[][],
  jestArgs: string[],
  env: NodeJS.ProcessEnv,
  config: string = 'jest.config.js',
): Promise<Tally> {
  return runJest(
    'jest',
    // A filter may leave one pass empty. If it leaves all empty, the tally fails.
    passes.map(args => [
      ...jestArgs,
      `--config=${inRepo('packages/e2e', config)}`,
      '--passWithNoTests',
      ...args,
    ]),
    { cwd: inRepo('packages/e2e'), env },
  );
}

/** Each file has a host and a backend of its own, so none needs the stack. */
export async function runIntegrationTests(jestArgs: string[]): Promise<Tally> {
  await installBareHost({ cacheDir: inCache(), log: progress });
  return runE2ePackage(
    [pass(2, `${E2E}/integration/*.test.ts`)],
    jestArgs,
    {},
    'jest.integration.config.js',
  );
}

export async function runStackTests(
  part: JestPart,
  jestArgs: string[],
  env: NodeJS.ProcessEnv,
): Promise<Tally> {
  const browser = part !== 'e2e' && {
    CHROMIUM_PATH: await installChromium(),
  };
  return runE2ePackage(PASSES[part], jestArgs, { ...env, ...browser });
}

/** Runs these files of packages/e2e/src/install. */
export async function runInstallTests(
  files: string[],
  jestArgs: string[],
  env: NodeJS.ProcessEnv,
): Promise<Tally> {
  const patterns = files.map(file => `${E2E}/install/${file}`);
  return runE2ePackage([pass(1, ...patterns)], jestArgs, {
    ...env,
    CHROMIUM_PATH: await installChromium(),
  });
}
