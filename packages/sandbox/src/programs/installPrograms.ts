import type { InstallOptions, Log } from '../types.ts';
import { apt, unpackInto } from './apt.ts';
import { buildGoPrograms } from './buildGoPrograms.ts';
import { cloudInitDir, installCloudInit } from './installCloudInit.ts';
import { missingSystemPackages } from './installers.ts';
import { installFromConda, installInto, isInstalled } from './installOnce.ts';
import {
  goPackages,
  type GoProgram,
  Programs,
  unpackedPackages,
} from './Programs.ts';

async function installFromApt(cacheDir: string, log: Log): Promise<void> {
  const { unpackedDir } = new Programs(cacheDir);
  const missing = missingSystemPackages();
  if (
    missing.length === 0 &&
    [unpackedDir, cloudInitDir(cacheDir)].every(isInstalled)
  )
    return;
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
    await installInto(unpackedDir, () =>
      unpackInto(unpackedDir, unpackedPackages),
    );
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
    installFromApt(cacheDir, log),
  ]);
  await installCloudInit(cacheDir, log);
  await buildGoPrograms(programs, Object.keys(goPackages) as GoProgram[], log);
  return { binDir: programs.binDir };
}
