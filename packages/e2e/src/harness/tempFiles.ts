import { mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** A path that all test files share, in a private folder that goes once the run ends. */
export function runPath(name: string): string {
  return join(process.env.EDGE_CLUSTER_E2E_TEMP ?? tmpdir(), name);
}

/** A new path in that folder. */
export function tempPath(name: string): string {
  return join(mkdtempSync(runPath('edge-cluster-')), name);
}

export function writeTempFile(name: string, content: string): string {
  const path = tempPath(name);
  writeFileSync(path, content, { mode: 0o600 });
  return path;
}
