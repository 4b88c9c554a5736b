import { resolvePackagePath } from '@backstage/backend-plugin-api';
import { readFileSync } from 'node:fs';

let script: string | undefined;

/** The syncer's bundle. It is read once, so that one run of the backend gives every cluster the same. */
export function syncerScript(): string {
  script ??= readFileSync(
    resolvePackagePath(
      '@edge-cluster/backstage-plugin-edge-cluster-backend',
      'bundles/syncer.js',
    ),
    'utf8',
  );
  return script;
}
