import { inCache, inRepo } from '../system/paths.ts';
import { StackState } from './StackState.ts';

/** How long the backend gets to shut down before it is killed. */
export const BACKEND_GRACE_MS = 10_000;

/** How Node runs the backend from source, with these config files after the repository's, and a module before its own. */
export function backendCommand(
  configs: string[],
  preload?: string,
): {
  args: string[];
  cwd: string;
  env: Record<string, string>;
} {
  return {
    args: [
      ...['--require', inRepo('packages/dev/src/stack/backendLoader.ts')],
      ...(preload ? ['--require', preload] : []),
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

export function stopStackBackend(stateDir: string): Promise<void> {
  return new StackState(stateDir).backend.stop(BACKEND_GRACE_MS);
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
