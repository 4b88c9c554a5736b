import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buildFreshApp } from '../install/buildFreshApp.ts';
import { testFreshApp } from '../install/testFreshApp.ts';
import { FRESH_APP_PORT } from '../stack/addresses.ts';
import { isFree } from '../stack/checkMachine.ts';
import type { StackState } from '../stack/StackState.ts';
import type { Tally } from './Tally.ts';

/** Tries the packed packages in a fresh Backstage. It is outside the checkout, so it cannot borrow a module from there. */
export async function checkInstall(
  stack: StackState,
  jestArgs: string[],
  env: NodeJS.ProcessEnv,
): Promise<Tally> {
  // A run that was killed leaves it running.
  await stack.freshApp.backend.stop(0);
  if (!(await isFree(FRESH_APP_PORT))) {
    throw new Error(`Free port ${FRESH_APP_PORT}, which the fresh app needs.`);
  }
  const appDir = mkdtempSync(join(tmpdir(), 'edge-cluster-app-'));
  try {
    await buildFreshApp(appDir);
    return await testFreshApp(appDir, stack, jestArgs, env);
  } finally {
    rmSync(appDir, { recursive: true, force: true });
  }
}
