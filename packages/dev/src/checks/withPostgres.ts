import { execFile } from 'node:child_process';
import { chownSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { createCondaPrefix } from '../toolchain/cachedTools.ts';

const NOBODY = 65534;
const TIMEOUT_MS = 120_000;

/** Runs `work` with the connection string of a new PostgreSQL, which listens on a private Unix socket only. */
export async function withPostgres<Result>(
  work: (connectionString: string) => Promise<Result>,
): Promise<Result> {
  const dir = mkdtempSync(join(tmpdir(), 'edge-cluster-pg-'));
  // Not in the cache: PostgreSQL does not run as root, and no other user can read root's.
  const prefix = join(dir, 'programs');
  const isRoot = process.getuid?.() === 0;
  const run = (program: string, ...args: string[]): Promise<unknown> =>
    promisify(execFile)(
      join(prefix, 'bin', program),
      [`--pgdata=${join(dir, 'data')}`, ...args],
      {
        cwd: dir,
        timeout: TIMEOUT_MS,
        ...(isRoot && { uid: NOBODY, gid: NOBODY }),
      },
    );
  try {
    await createCondaPrefix(prefix, 'postgresql=18');
    if (isRoot) {
      chownSync(dir, NOBODY, NOBODY);
    }
    await run(
      'initdb',
      ...['--username=postgres', '--auth=trust', '--no-sync'],
      ...['--no-locale', '--encoding=UTF8', '--set=listen_addresses='],
      ...[`--set=unix_socket_directories=${dir}`, '--set=fsync=off'],
    );
    await run('pg_ctl', `--log=${join(dir, 'log')}`, 'start');
    return await work(
      `postgresql://postgres@/postgres?host=${encodeURIComponent(dir)}`,
    ).finally(() => run('pg_ctl', '--mode=immediate', 'stop'));
  } finally {
    rmSync(dir, { recursive: true, force: true });
  }
}
