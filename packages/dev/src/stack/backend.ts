import { inCache, inRepo } from '../system/paths.ts';
import type { StackState } from './StackState.ts';

/** How long the backend gets to shut down before it is killed. */
export const BACKEND_GRACE_MS = 10_000;

/** How Node runs the backend from source, with these config files after the repository's. */
export function backendCommand(configs: string[]): {
  args: string[];
  cwd: string;
  env: Record<string, string>;
} {
  return {
    args: [
      '--require',
      '@backstage/cli/config/nodeTransform.cjs',
      'src/index.ts',
      ...[
        inRepo('app-config.yaml'),
        inRepo('app-config.guest.yaml'),
        ...configs,
      ].flatMap(path => ['--config', path]),
    ],
    cwd: inRepo('packages/backend'),
    env: {
      // Guest sign-in works only in development.
      NODE_ENV: 'development',
      NODE_COMPILE_CACHE: inCache('compiled-js'),
    },
  };
}

/** An extra config file is merged last. */
export function startBackend(
  state: StackState,
  extraConfig?: string,
): Promise<void> {
  const { args, ...options } = backendCommand([
    state.configPath,
    ...(extraConfig ? [extraConfig] : []),
  ]);
  return state.backend.start(args, options);
}
