import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { prependToPath } from '../system/files.ts';
import { progress } from '../system/output.ts';
import { inCache, inRepo } from '../system/paths.ts';
import { runQuietly } from '../system/run.ts';

/** A folder that an interrupted install left has no mark, and is made again. */
async function installOnce(
  label: string,
  install: (dir: string) => Promise<unknown>,
): Promise<string> {
  const dir = inCache(label.replace(/[@=]/, '-'));
  const mark = join(dir, '.installed');
  if (!existsSync(mark)) {
    progress(`Installing ${label}`);
    rmSync(dir, { recursive: true, force: true });
    await install(dir);
    writeFileSync(mark, '');
  }
  return dir;
}

export async function createCondaPrefix(
  dir: string,
  spec: string,
): Promise<void> {
  const conda = process.env.EDGE_CLUSTER_CONDA;
  if (!conda) {
    throw new Error(`Install micromamba, mamba or conda: ./dev needs ${spec}.`);
  }
  const channel = ['--override-channels', '--channel', 'conda-forge'];
  await runQuietly(conda, [
    'create',
    '--yes',
    '--prefix',
    dir,
    ...channel,
    spec,
  ]);
}

/** Gives the folder with the package's programs. */
async function installFromConda(spec: string): Promise<string> {
  return join(
    await installOnce(spec, dir => createCondaPrefix(dir, spec)),
    'bin',
  );
}

export function installKubectl(): Promise<string> {
  return installFromConda('kubernetes-client=1.34');
}

export function installActionlint(): Promise<string> {
  return installFromConda('actionlint=1.7');
}

export function installSeaweedFs(): Promise<string> {
  return installFromConda('seaweedfs=4.18');
}

/** Puts the yarn that package.json names on PATH. */
export async function installYarn(): Promise<void> {
  const manifest = JSON.parse(readFileSync(inRepo('package.json'), 'utf8'));
  const label: string = manifest.packageManager;
  const spec = label.replace('yarn', '@yarnpkg/cli-dist');
  const prefix = await installOnce(label, dir =>
    runQuietly('npm', ['install', '--no-audit', '--prefix', dir, spec], {
      cwd: inCache(),
    }),
  );
  prependToPath(join(prefix, 'node_modules', '.bin'));
}
