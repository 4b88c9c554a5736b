import { inCache, inRepo } from '../system/paths.ts';
import type { StackState } from './StackState.ts';

/** How long the backend gets to shut down before it is killed. */
export const BACKEND_GRACE_MS = 10_000;

/** Runs the backend from source. An extra config file is merged last. */
export function startBackend(
  state: StackState,
  extraConfig?: string,
): Promise<void> {
  const configs = [
    inRepo('app-config.yaml'),
    inRepo('app-config.guest.yaml'),
    state.configPath,
    ...(extraConfig ? [extraConfig] : []),
  ];
  return state.backend.start(
    [
      '--require',
      '@backstage/cli/config/nodeTransform.cjs',
      'src/index.ts',
      ...configs.flatMap(path => ['--config', path]),
    ],
    {
      cwd: inRepo('packages/backend'),
      env: {
        // Guest sign-in works only in development.
        NODE_ENV: 'development',
        NODE_COMPILE_CACHE: inCache('compiled-js'),
      },
    },
  );
}
