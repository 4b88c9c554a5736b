import { runQuietly } from '../system/run.ts';

/**
 * Puts this process, and all that it starts, under Linux's batch policy. A test run has dozens of programs that
 * wake each other. Under this policy a woken one does not interrupt the one that runs, which saves CPU time.
 */
export async function scheduleAsBatch(): Promise<void> {
  if (process.platform === 'linux') {
    await runQuietly('chrt', ['--batch', '--pid', '0', String(process.pid)]);
  }
}
