// Runs before a test file's imports. The harness then finds this file's own host and backend, as it finds a running stack.
import { mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { inCache } from '@edge-cluster/dev';
import { BareHost } from '@edge-cluster/sandbox';
import { runPath } from '../../harness/tempFiles';

export const stackDir = mkdtempSync(runPath('integration-'));
export const bareHost = new BareHost(inCache(), stackDir);

writeFileSync(
  join(stackDir, 'env.json'),
  JSON.stringify({
    binDir: bareHost.programs.binDir,
    hosts: { default: bareHost.kubeconfig },
  }),
);
process.env.EDGE_CLUSTER_DEV_DIR = stackDir;
