import { cpSync, existsSync, mkdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { progress } from '../system/output.ts';
import { inRepo } from '../system/paths.ts';
import { runQuietly } from '../system/run.ts';
import { PLUGIN_PACKAGES } from './pluginPackages.ts';

async function pack(cwd: string, tarball: string): Promise<void> {
  await runQuietly('backstage-cli', ['package', 'build'], { cwd });
  try {
    await runQuietly('yarn', ['pack', '--out', tarball], { cwd });
  } finally {
    // A pack that is cut short leaves package.json in its published form.
    const original = join(cwd, 'package.json-prepack');
    if (existsSync(original)) {
      renameSync(original, join(cwd, 'package.json'));
    }
  }
}

/** Writes what an adopter's app needs into `dir`: a tarball of each package, and the templates. */
export async function packPackages(dir: string): Promise<void> {
  mkdirSync(dir, { recursive: true });
  progress('Compiling the types');
  await runQuietly('tsc', []);
  for (const { folder } of PLUGIN_PACKAGES) {
    progress(`Packing ${folder}.tgz`);
    await pack(inRepo('plugins', folder), join(dir, `${folder}.tgz`));
  }
  cpSync(inRepo('templates'), join(dir, 'templates'), { recursive: true });
}
