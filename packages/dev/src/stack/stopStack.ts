import { rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { stopSandbox } from '@edge-cluster/sandbox';
import { BACKEND_GRACE_MS } from './backend.ts';
import type { StackState } from './StackState.ts';
import { stopStore } from './store.ts';

async function stopSandboxHosts(state: StackState): Promise<void> {
  try {
    // Whatever the record says: a start of it may have been cut short.
    await stopSandbox({ stateDir: state.sandboxDir('second'), name: 'second' });
  } finally {
    await stopSandbox({ stateDir: state.sandboxDir('default') });
  }
}

/** Ends whatever runs from this state folder. Its clusters, backups and databases stay. */
export async function stopStack(state: StackState): Promise<void> {
  const record = state.record();
  rmSync(state.envPath, { force: true });
  try {
    await Promise.all([
      state.app.stop(0),
      ...[state.freshApp, ...state.testBackends].map(({ backend }) =>
        backend.stop(0),
      ),
      state.backend.stop(BACKEND_GRACE_MS),
    ]);
  } finally {
    await stopStore(state);
    if (record && !record.target.context) {
      await stopSandboxHosts(state);
    }
  }
  rmSync(dirname(state.recordPath), { recursive: true, force: true });
}
