import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** One temporary folder for the run, unless `./dev` has made it, since a file's own hooks may need it after the harness's. */
export default function globalSetup(): void {
  if (process.env.EDGE_CLUSTER_E2E_TEMP) {
    return;
  }
  const dir = mkdtempSync(join(tmpdir(), 'edge-cluster-e2e-'));
  process.env.EDGE_CLUSTER_E2E_TEMP = dir;
  process.once('exit', () => rmSync(dir, { recursive: true, force: true }));
}
