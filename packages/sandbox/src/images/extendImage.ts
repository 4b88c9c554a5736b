import { mkdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { ctr, type ImageStore } from '../common/containerd.ts';
import { readText, writeJson } from '../common/files.ts';
import { run } from '../common/run.ts';
import { packArchive, writeLayer } from './ImageBuilder.ts';
import type { Entries } from './ImageSpec.ts';

export interface Extension {
  base: string;
  name: string;
  entries: Entries;
}

/** Stores a new image: one that the store holds, plus a layer. `workDir` is the caller's to remove. */
export async function extendImage(
  store: ImageStore,
  { base, name, entries }: Extension,
  workDir: string,
): Promise<void> {
  const archive = join(workDir, 'image.tar');
  const dir = join(workDir, 'image');
  await mkdir(dir);
  await ctr(store, ['images', 'export', archive, base]);
  await run('tar', ['--extract', '--file', archive, '--directory', dir]);
  // Without these, containerd reads the archive by its manifest.json.
  for (const file of ['index.json', 'oci-layout']) await rm(join(dir, file));

  const [manifest] = JSON.parse(readText(join(dir, 'manifest.json'))) as {
    Config: string;
    Layers: string[];
  }[];
  const config = JSON.parse(readText(join(dir, manifest.Config))) as {
    rootfs: { diff_ids: string[] };
  };
  const layer = await writeLayer(dir, entries);
  config.rootfs.diff_ids.push(layer.digest);
  writeJson(join(dir, 'config.json'), { ...config, history: undefined });
  writeJson(join(dir, 'manifest.json'), [
    {
      Config: 'config.json',
      RepoTags: [name],
      Layers: [...manifest.Layers, layer.file],
    },
  ]);
  await packArchive(dir, archive);
  await ctr(store, ['images', 'import', archive]);
}
