import { createHash } from 'node:crypto';
import { createReadStream, existsSync, statSync } from 'node:fs';
import { mkdir, mkdtemp, readdir, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { ImageArchive } from '../common/containerd.ts';
import { sha256, writeJson } from '../common/files.ts';
import { run } from '../common/run.ts';
import type { Log } from '../types.ts';
import { defaultPath, type Entry, type ImageSpec } from './ImageSpec.ts';
import { writeRoot } from './writeRoot.ts';

const timeoutMs = 600_000;

/** Size and age stand for a source file's content: reading them all would slow every start. */
function stampOf(entry: Entry): number[] {
  if (!('program' in entry || 'copy' in entry)) return [];
  const { size, mtimeMs } = statSync(
    'program' in entry ? entry.program : entry.copy,
  );
  return [size, mtimeMs];
}

/** Writes a layer into a folder. Its file is named by content, since containerd locks each name while it imports. */
export async function writeLayer(
  dir: string,
  entries: ImageSpec['entries'],
): Promise<{ file: string; digest: string }> {
  const root = join(dir, 'root');
  const layer = join(dir, 'layer.tar');
  await writeRoot(root, entries);
  const options = [
    '--numeric-owner',
    '--owner=0',
    '--group=0',
    '--mode=a+rX',
    '--xattrs',
    '--xattrs-include=security.capability',
  ];
  await run(
    'tar',
    ['--create', '--file', layer, ...options, '--directory', root, '.'],
    { timeoutMs },
  );
  await rm(root, { recursive: true });
  const hash = createHash('sha256');
  for await (const chunk of createReadStream(layer, { highWaterMark: 2 ** 20 }))
    hash.update(chunk);
  const hex = hash.digest('hex');
  await rename(layer, join(dir, `${hex}.tar`));
  return { file: `${hex}.tar`, digest: `sha256:${hex}` };
}

/** Packs a folder that holds `manifest.json` and the files that it names. */
export async function packArchive(dir: string, path: string): Promise<void> {
  const files = await readdir(dir);
  const partial = join(dir, 'archive.tar');
  await run(
    'tar',
    ['--create', '--file', partial, '--directory', dir, ...files],
    { timeoutMs },
  );
  await rename(partial, path);
}

/** Builds one-layer images as archives that containerd imports, and keeps the last build of each. */
export class ImageBuilder {
  readonly #dir: string;
  readonly #log: Log;

  constructor(cacheDir: string, log: Log) {
    this.#dir = join(cacheDir, 'images');
    this.#log = log;
  }

  async build(spec: ImageSpec): Promise<ImageArchive> {
    const prefix = `${spec.name.replace(/^.*\//, '').replace(':', '_')}_`;
    const key = sha256(
      JSON.stringify([spec, Object.values(spec.entries).map(stampOf)]),
    );
    const path = join(this.#dir, `${prefix}${key.slice(0, 16)}.tar`);
    if (!existsSync(path)) {
      this.#log(`Building the image ${spec.name}`);
      await mkdir(this.#dir, { recursive: true });
      for (const old of await readdir(this.#dir)) {
        if (old.startsWith(prefix))
          await rm(join(this.#dir, old), { recursive: true, force: true });
      }
      await this.#write(spec, await mkdtemp(join(this.#dir, prefix)), path);
    }
    return { name: spec.name, path };
  }

  async #write(
    { name, entries, config }: ImageSpec,
    dir: string,
    path: string,
  ): Promise<void> {
    try {
      const layer = await writeLayer(dir, entries);
      const configFile = `${layer.file}.json`;
      writeJson(join(dir, configFile), {
        architecture: process.arch === 'x64' ? 'amd64' : process.arch,
        os: 'linux',
        config: { Env: [`PATH=${defaultPath}`], ...config },
        rootfs: { type: 'layers', diff_ids: [layer.digest] },
      });
      writeJson(join(dir, 'manifest.json'), [
        { Config: configFile, RepoTags: [name], Layers: [layer.file] },
      ]);
      await packArchive(dir, path);
    } finally {
      await rm(dir, { recursive: true, force: true });
    }
  }
}
