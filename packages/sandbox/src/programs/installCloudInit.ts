import { copyFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { run } from '../common/run.ts';
import { parseLibraries } from '../images/writeRoot.ts';
import type { Log } from '../types.ts';
import { unpackInto } from './apt.ts';
import { installFromConda, installInto, isInstalled } from './installOnce.ts';

const pythonPackages =
  'python=3.11 configobj jinja2 jsonpatch jsonschema netifaces oauthlib pyserial pyyaml requests'.split(
    ' ',
  );
/** Python names these parts of the C library, and a node's image lacks them. */
const libraries = ['libdl.so.2', 'librt.so.1', 'libutil.so.1'];

/** Holds the system's cloud-init package, unpacked, and in `python` an interpreter for it. Each device mounts it. */
export function cloudInitDir(cacheDir: string): string {
  return resolve(cacheDir, 'programs', 'cloud-init');
}

export async function installCloudInit(
  cacheDir: string,
  log: Log,
): Promise<void> {
  const dir = cloudInitDir(cacheDir);
  if (isInstalled(dir)) return;
  const python = join(dir, 'python');
  await installInto(dir, async () => {
    await unpackInto(dir, ['cloud-init']);
    await installFromConda({ dir: python, packages: pythonPackages }, log);
    const [libc] = parseLibraries(await run('ldd', ['/bin/sh']));
    for (const name of libraries)
      await copyFile(join(dirname(libc), name), join(python, 'lib', name));
  });
}
