import { existsSync, rmSync } from 'node:fs';
import { isSandboxRunning } from '@edge-cluster/sandbox';
import { BACKEND_GRACE_MS, startBackend } from '../stack/backend.ts';
import { waitForBackend, waitForHosts } from '../stack/readiness.ts';
import type { StackState } from '../stack/StackState.ts';
import { print } from '../system/output.ts';
import type { RestartCommand } from './parseCommand.ts';

// An extra config may cut the host off on purpose.
const HOST_PATIENCE_MS = 15_000;

export async function restartBackend(
  state: StackState,
  { kill, config, wipeDatabase }: RestartCommand,
): Promise<void> {
  const record = state.record();
  if (!record || !existsSync(state.envPath)) {
    throw new Error('Run ./dev start first: nothing is running.');
  }
  if (config && !existsSync(config)) {
    throw new Error(`Give --config a file that exists: ${config} does not.`);
  }
  await state.backend.stop(kill ? 0 : BACKEND_GRACE_MS);
  if (wipeDatabase) {
    rmSync(state.databaseDir(record.target), { recursive: true, force: true });
  }
  await startBackend(state, config);
  await waitForBackend(state);
  const hasSecond = isSandboxRunning({
    stateDir: state.sandboxDir('second'),
    name: 'second',
  });
  await waitForHosts(
    state,
    hasSecond ? ['default', 'second'] : ['default'],
    config ? HOST_PATIENCE_MS : undefined,
  );
  print('The backend is ready.');
}
