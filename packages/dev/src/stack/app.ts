import { writeFileSync } from 'node:fs';
import { hashFiles, readIfPresent } from '../system/files.ts';
import { progress } from '../system/output.ts';
import { inRepo, repoRoot } from '../system/paths.ts';
import { runQuietly } from '../system/run.ts';
import type { StackState } from './StackState.ts';

const BUNDLE_INPUTS = [
  'yarn.lock',
  'app-config.yaml',
  '{packages/app,plugins/edge-cluster,plugins/edge-cluster-common}/{package.json,config.d.ts,src/**,public/**}',
];

/** Builds the production bundle, unless its inputs are as they were. */
export async function buildApp(): Promise<void> {
  const stamp = inRepo('packages/app/dist/.inputs');
  const inputs = hashFiles(repoRoot(), BUNDLE_INPUTS);
  if (readIfPresent(stamp) === inputs) {
    return;
  }
  progress('Building the app');
  await runQuietly(
    inRepo('node_modules/.bin/backstage-cli'),
    ['package', 'build', '--config', inRepo('app-config.yaml')],
    {
      cwd: inRepo('packages/app'),
      // Under CI the bundler fails on a dependency's warning.
      env: { NODE_ENV: 'production', CI: '' },
    },
  );
  writeFileSync(stamp, inputs);
}

export function startApp(state: StackState): Promise<void> {
  return state.app.start([inRepo('packages/dev/src/stack/serveApp.ts')], {
    cwd: repoRoot(),
  });
}
