import { existsSync } from 'node:fs';
import { copyFile, glob, mkdir, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { ImageArchive } from '../common/containerd.ts';
import { sha256 } from '../common/files.ts';
import { run } from '../common/run.ts';

/** Makes `to` whole or not at all. Hard links need both folders on one file system, and elsewhere it does nothing. */
async function linkStore(from: string, to: string): Promise<void> {
  const partial = `${to}.partial`;
  await rm(partial, { recursive: true, force: true });
  await mkdir(dirname(to), { recursive: true });
  try {
    await run('cp', ['--archive', '--link', from, partial]);
  } catch {
    await rm(partial, { recursive: true, force: true });
    return;
  }
  // These are the only files that containerd changes in place.
  for await (const database of glob('*/*.db', { cwd: from })) {
    await rm(join(partial, database));
    await copyFile(join(from, database), join(partial, database));
  }
  await rename(partial, to);
}

/** A containerd root with the images already imported, which spares each new host a minute of CPU time. */
export class ImageStoreCache {
  readonly #dir: string;

  constructor(cacheDir: string, archives: ImageArchive[]) {
    const key = sha256(JSON.stringify(archives)).slice(0, 16);
    this.#dir = join(cacheDir, 'image-store', key);
  }

  async copyTo(root: string): Promise<void> {
    if (existsSync(this.#dir)) await linkStore(this.#dir, root);
  }

  /** Replaces a store of other images. No container may have run from `root` yet. */
  async keep(root: string): Promise<void> {
    if (existsSync(this.#dir)) return;
    await rm(dirname(this.#dir), { recursive: true, force: true });
    await linkStore(root, this.#dir);
  }
}
