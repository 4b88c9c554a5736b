import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';

/** The checkout. Found without `import.meta`, because jest loads this file as CommonJS. */
export function repoRoot(): string {
  let dir = process.env.EDGE_CLUSTER_ROOT ?? process.cwd();
  while (!existsSync(join(dir, 'backstage.json'))) {
    if (dir === dirname(dir)) {
      throw new Error('Run this inside the Edge Cluster checkout.');
    }
    dir = dirname(dir);
  }
  return dir;
}

export function inRepo(...path: string[]): string {
  return join(repoRoot(), ...path);
}

/** Holds one stack's clusters, databases, config and logs. */
export function stateDir(): string {
  return resolve(repoRoot(), process.env.EDGE_CLUSTER_DEV_DIR || '.dev');
}

/** Holds the tools, and is shared by every checkout. */
export function inCache(...path: string[]): string {
  const dir = process.env.EDGE_CLUSTER_CACHE;
  if (!dir) {
    throw new Error('Run this through ./dev.');
  }
  return join(dir, ...path);
}
