import { mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** A new path, in a private folder that goes once the run ends. */
export function tempPath(name: string): string {
  const root = process.env.EDGE_CLUSTER_E2E_TEMP ?? tmpdir();
  return join(mkdtempSync(join(root, 'edge-cluster-')), name);
}

export function writeTempFile(name: string, content: string): string {
  const path = tempPath(name);
  writeFileSync(path, content, { mode: 0o600 });
  return path;
}
