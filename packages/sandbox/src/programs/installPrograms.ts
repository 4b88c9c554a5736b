import { mkdir, readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { run } from '../common/run.ts';
import type { InstallOptions, Log } from '../types.ts';
import { buildGoPrograms } from './buildGoPrograms.ts';
import { findApt, missingSystemPackages } from './installers.ts';
import {
  installFromConda,
  installInto,
  installTimeoutMs,
  isInstalled,
} from './installOnce.ts';
import {
  goPackages,
  type GoProgram,
  Programs,
  unpackedPackages,
} from './Programs.ts';

function apt(args: string[], cwd?: string): Promise<string> {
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

async function installEnvironments(
  programs: Programs,
  log: Log,
): Promise<void> {
  for (const environment of programs.environments)
    await installFromConda(environment, log);
}

/** Installs what a bare host lacks, which takes no root. */
export async function installBareHost({
  cacheDir,
  log,
}: InstallOptions): Promise<void> {
  const programs = new Programs(cacheDir);
  await installEnvironments(programs, log);
  await buildGoPrograms(programs, ['etcd'], log);
}

/** Installs what the sandbox lacks. `binDir` then holds kubectl and helm. */
export async function installPrograms({
  cacheDir,
  log,
}: InstallOptions): Promise<{ binDir: string }> {
  const programs = new Programs(cacheDir);
  await Promise.all([
    installEnvironments(programs, log).then(() =>
      installFromConda(programs.gateway, log),
    ),
    installFromApt(programs, log),
  ]);
  await buildGoPrograms(programs, Object.keys(goPackages) as GoProgram[], log);
  return { binDir: programs.binDir };
}
