import { join } from 'node:path';
import { repoRoot } from '@edge-cluster/dev';
import { run } from './run';

/** Runs `./dev` against the stack under test. */
export function dev(...args: string[]): Promise<string> {
  return run(join(repoRoot(), 'dev'), args, { timeoutMs: 5 * 60_000 });
}
