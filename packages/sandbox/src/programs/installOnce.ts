import { existsSync } from 'node:fs';
import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { run } from '../common/run.ts';
import type { Log } from '../types.ts';
import { findConda } from './installers.ts';
import type { CondaEnvironment } from './Programs.ts';

export const installTimeoutMs = 900_000;

export function isInstalled(dir: string): boolean {
  return existsSync(join(dir, '.installed'));
}

/** A folder that an interrupted install left has no mark, and is made again. */
export async function installInto(
  dir: string,
  install: () => Promise<unknown>,
): Promise<void> {
  await rm(dir, { recursive: true, force: true });
  await install();
  await writeFile(join(dir, '.installed'), '');
}

export async function installFromConda(
  { dir, packages }: CondaEnvironment,
  log: Log,
): Promise<void> {
  if (isInstalled(dir)) return;
  log(`Installing from conda-forge: ${packages.join(', ')}`);
  const args = ['create', '--yes', '--quiet', '--prefix', dir];
  const channel = ['--override-channels', '--channel', 'conda-forge'];
  await installInto(dir, () =>
    run(findConda(), [...args, ...channel, ...packages], {
      timeoutMs: installTimeoutMs,
    }),
  );
}
