import { mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { build } from 'esbuild';
import { inRepo } from '../system/paths.ts';

/** Writes the syncer as one script into the backend's package, which hands it to each cluster's pod. */
export async function bundleSyncer(): Promise<void> {
  const path = inRepo('plugins/edge-cluster-backend/bundles/syncer.js');
  const { outputFiles } = await build({
    absWorkingDir: inRepo('packages/syncer'),
    entryPoints: ['src/main.ts'],
    bundle: true,
    platform: 'node',
    target: 'node24',
    write: false,
  });
  mkdirSync(dirname(path), { recursive: true });
  // A running backend may read the script at any time.
  writeFileSync(`${path}.${process.pid}`, outputFiles[0].contents);
  renameSync(`${path}.${process.pid}`, path);
}
