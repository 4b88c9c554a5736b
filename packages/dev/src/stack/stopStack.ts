import { rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { stopSandbox } from '@edge-cluster/sandbox';
import { BACKEND_GRACE_MS } from './backend.ts';
import type { StackState } from './StackState.ts';

/** Ends whatever runs from this state folder. Its clusters and databases stay. */
export async function stopStack(state: StackState): Promise<void> {
  const record = state.record();
  rmSync(state.envPath, { force: true });
  try {
    await Promise.all([
      state.app.stop(0),
      state.backend.stop(BACKEND_GRACE_MS),
    ]);
  } finally {
    if (record && !record.target.context) {
      await stopSandbox({ stateDir: state.sandboxDir });
    }
  }
  rmSync(dirname(state.recordPath), { recursive: true, force: true });
}
