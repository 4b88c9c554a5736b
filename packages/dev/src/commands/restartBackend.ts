import { existsSync } from 'node:fs';
import { BACKEND_GRACE_MS, startBackend } from '../stack/backend.ts';
import { waitForBackend, waitForHost } from '../stack/readiness.ts';
import type { StackState } from '../stack/StackState.ts';
import { print } from '../system/output.ts';

// An extra config may cut the host off on purpose.
const HOST_PATIENCE_MS = 15_000;

export async function restartBackend(
  state: StackState,
  { kill, config }: { kill: boolean; config?: string },
): Promise<void> {
  if (!existsSync(state.envPath)) {
    throw new Error('Run ./dev start first: nothing is running.');
  }
  if (config && !existsSync(config)) {
    throw new Error(`Give --config a file that exists: ${config} does not.`);
  }
  await state.backend.stop(kill ? 0 : BACKEND_GRACE_MS);
  await startBackend(state, config);
  await waitForBackend(state);
  await waitForHost(state, config ? HOST_PATIENCE_MS : undefined);
  print('The backend is ready.');
}
