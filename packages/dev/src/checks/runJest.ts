import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { StackPart } from '../commands/parseCommand.ts';
import { readJson } from '../system/files.ts';
import { inRepo } from '../system/paths.ts';
import { runVisibly, type RunOptions } from '../system/run.ts';
import { installChromium } from '../toolchain/installChromium.ts';
import { tallyJest, type JestReport, type Tally } from './Tally.ts';

const TIMEOUT_MS = 45 * 60_000;

const E2E = '**/packages/e2e/src';
const TEST_MATCH: Record<StackPart, string[]> = {
  e2e: [`${E2E}/**/*.test.ts`, `!${E2E}/browser/**`],
  browser: [`${E2E}/browser/**/*.test.ts`],
  bench: [`${E2E}/bench/*.bench.ts`],
};

async function runJest(
  program: string,
  args: string[],
  options: RunOptions,
): Promise<Tally> {
  const dir = mkdtempSync(join(tmpdir(), 'edge-cluster-jest-'));
  const reportPath = join(dir, 'report.json');
  try {
    const exitCode = await runVisibly(
      program,
      [...args, '--json', `--outputFile=${reportPath}`],
      { ...options, timeoutMs: TIMEOUT_MS },
    );
    return tallyJest(readJson<JestReport>(reportPath), { exitCode, args });
  } finally {
    rmSync(dir, { recursive: true, force: true });
  }
}

/** Every package with a `test` script, which packages/e2e does not have. */
export function runUnitTests(jestArgs: string[]): Promise<Tally> {
  // Outside CI the CLI would watch for changes.
  return runJest('backstage-cli', ['repo', 'test', ...jestArgs], {
    env: { CI: 'true' },
  });
}

export async function runStackTests(
  part: StackPart,
  jestArgs: string[],
  env: NodeJS.ProcessEnv,
): Promise<Tally> {
  const browser = part === 'browser' && {
    CHROMIUM_PATH: await installChromium(),
  };
  return runJest(
    'jest',
    [
      ...jestArgs,
      `--config=${inRepo('packages/e2e/jest.config.js')}`,
      '--runInBand',
      ...TEST_MATCH[part].map(pattern => `--testMatch=${pattern}`),
    ],
    { cwd: inRepo('packages/e2e'), env: { ...env, ...browser } },
  );
}
