import { mkdir, readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { run } from '../common/run.ts';
import { findApt } from './installers.ts';
import { installTimeoutMs } from './installOnce.ts';

export function apt(args: string[], cwd?: string): Promise<string> {
  return run(
    findApt(),
    ['--quiet', '--option', 'DPkg::Lock::Timeout=300', ...args],
    {
      cwd,
      env: { DEBIAN_FRONTEND: 'noninteractive' },
      timeoutMs: installTimeoutMs,
    },
  );
}

/** Puts the files of system packages into a folder, without their dependencies or their install scripts. */
export async function unpackInto(
  dir: string,
  packages: string[],
): Promise<void> {
  const downloads = join(dir, 'downloads');
  await mkdir(downloads, { recursive: true });
  await apt(['download', ...packages], downloads);
  for (const file of await readdir(downloads)) {
    await run('dpkg-deb', ['--extract', join(downloads, file), dir]);
  }
  await rm(downloads, { recursive: true });
}
