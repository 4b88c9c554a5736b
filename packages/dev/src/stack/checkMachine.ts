import { createServer } from 'node:net';
import { APP_PORT, BACKEND_PORT, LOOPBACK } from './addresses.ts';
import type { StackState, Target } from './StackState.ts';

function isFree(port: number): Promise<boolean> {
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
  if (state.isStarting()) {
    throw new Error('Wait for the other ./dev start, which is still at work.');
  }
  const ports = [
    { port: APP_PORT, daemon: state.app },
    { port: BACKEND_PORT, daemon: state.backend },
  ];
  for (const { port, daemon } of ports) {
    if (!daemon.isRunning() && !(await isFree(port))) {
      throw new Error(
        `Free port ${port}, which Backstage needs: stop the program on it, or run ./dev stop where it was started.`,
      );
    }
  }
}
