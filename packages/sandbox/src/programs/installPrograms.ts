import { existsSync } from 'node:fs';
import { mkdir, readdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { run } from '../common/run.ts';
import type { InstallOptions, Log } from '../types.ts';
import { findApt, findConda, missingSystemPackages } from './installers.ts';
import { Programs, unpackedPackages } from './Programs.ts';

const timeoutMs = 900_000;

function isInstalled(dir: string): boolean {
  return existsSync(join(dir, '.installed'));
}

/** A folder that an interrupted install left has no mark, and is made again. */
async function installInto(
  dir: string,
  install: () => Promise<unknown>,
): Promise<void> {
  await rm(dir, { recursive: true, force: true });
  await install();
  await writeFile(join(dir, '.installed'), '');
}

async function installFromConda(programs: Programs, log: Log): Promise<void> {
  for (const { dir, packages } of programs.environments) {
    if (isInstalled(dir)) continue;
    log(`Installing from conda-forge: ${packages.join(', ')}`);
    await installInto(dir, () =>
      run(
        findConda(),
        [
          'create',
          '--yes',
          '--quiet',
          '--prefix',
          dir,
          '--override-channels',
          '--channel',
          'conda-forge',
          ...packages,
        ],
        { timeoutMs },
      ),
    );
  }
}

function apt(args: string[], cwd?: string): Promise<string> {
  return run(
    findApt(),
    ['--quiet', '--option', 'DPkg::Lock::Timeout=300', ...args],
    {
      cwd,
      env: { DEBIAN_FRONTEND: 'noninteractive' },
      timeoutMs,
    },
  );
}

async function unpackInto(dir: string): Promise<void> {
  const downloads = join(dir, 'downloads');
  await mkdir(downloads, { recursive: true });
  await apt(['download', ...unpackedPackages], downloads);
  for (const file of await readdir(downloads)) {
    await run('dpkg-deb', ['--extract', join(downloads, file), dir]);
  }
  await rm(downloads, { recursive: true });
}

async function installFromApt(
  { unpackedDir }: Programs,
  log: Log,
): Promise<void> {
  const missing = missingSystemPackages();
  if (missing.length === 0 && isInstalled(unpackedDir)) return;
  log('Updating the list of system packages');
  await apt(['update']);
  if (missing.length > 0) {
    log(`Installing system packages: ${missing.join(', ')}`);
    await apt([
      'install',
      '--yes',
      '--no-install-recommends',
      '--no-remove',
      ...missing,
    ]);
  }
  if (!isInstalled(unpackedDir)) {
    log(`Unpacking into the cache: ${unpackedPackages.join(', ')}`);
    await installInto(unpackedDir, () => unpackInto(unpackedDir));
  }
}

/** Installs what the sandbox lacks. `binDir` then holds kubectl, helm and etcdctl. */
export async function installPrograms({
  cacheDir,
  log,
}: InstallOptions): Promise<{ binDir: string }> {
  const programs = new Programs(cacheDir);
  await Promise.all([
    installFromConda(programs, log),
    installFromApt(programs, log),
  ]);
  return { binDir: programs.binDir };
}
