import { createServer } from 'node:net';
import { repoRoot } from '../system/paths.ts';
import { APP_PORT, BACKEND_PORT, LOOPBACK, STORE_PORTS } from './addresses.ts';
import { checkFolder } from './checkFolder.ts';
import type { StackState, Target } from './StackState.ts';

export function isFree(port: number): Promise<boolean> {
  return new Promise(resolve => {
    const server = createServer();
    server.once('error', () => resolve(false));
    server.listen(port, LOOPBACK, () => server.close(() => resolve(true)));
  });
}

/** The checks that need nothing installed. Each failure is one line that says what to do. */
export async function checkMachine(
  target: Target,
  state: StackState,
): Promise<void> {
  const canRunSandbox =
    process.platform === 'linux' && process.getuid?.() === 0;
  if (!target.context && !canRunSandbox) {
    throw new Error(
      'Run this as root on Linux, or pass --context NAME to use your own cluster: the sandbox runs containers.',
    );
  }
  checkFolder(repoRoot(), target);
  if (state.isStarting()) {
    throw new Error('Wait for the other ./dev start, which is still at work.');
  }
  const ports = [
    { port: APP_PORT, daemon: state.app, user: 'Backstage' },
    { port: BACKEND_PORT, daemon: state.backend, user: 'Backstage' },
    ...Object.values(STORE_PORTS)
      .flatMap(({ http, grpc }) => [http, grpc])
      .map(port => ({ port, daemon: state.store, user: 'the S3 store' })),
  ];
  for (const { port, daemon, user } of ports) {
    if (!daemon.isRunning() && !(await isFree(port))) {
      throw new Error(
        `Free port ${port}, which ${user} needs: stop the program on it, or run ./dev stop where it was started.`,
      );
    }
  }
}
