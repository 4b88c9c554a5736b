import { existsSync, rmSync } from 'node:fs';
import { stopSandbox } from '@edge-cluster/sandbox';
import { writeConfig, writeDevEnv } from '../stack/stackFiles.ts';
import type { Hosts, StackState } from '../stack/StackState.ts';
import { startSandboxHost } from '../stack/startHost.ts';
import { print } from '../system/output.ts';
import type { SecondHostCommand } from './parseCommand.ts';

/** Starts, stops or removes the second host beside a running stack. The backend is left as it is. */
export async function changeSecondHost(
  state: StackState,
  { action, wipe }: SecondHostCommand,
): Promise<void> {
  const record = state.record();
  if (!record?.hosts || !existsSync(state.envPath)) {
    throw new Error('Run ./dev start first: nothing is running.');
  }
  if (record.target.context) {
    throw new Error(
      'Start without --context: a second host needs the sandbox.',
    );
  }
  const hosts: Hosts = { default: record.hosts.default };
  const stateDir = state.sandboxDir('second');
  if (action === 'start') {
    hosts.second = await startSandboxHost('second', record.target, state);
  } else {
    await stopSandbox({ stateDir, name: 'second' });
  }
  if (action === 'stop') {
    print('The second host is stopped. The config is as it was.');
    return;
  }
  writeConfig(state, record, hosts);
  writeDevEnv(state, hosts);
  if (wipe) {
    rmSync(stateDir, { recursive: true, force: true, maxRetries: 3 });
  }
  print(
    `The second host is ${
      hosts.second ? 'running' : 'removed'
    }. The backend reads its hosts at ./dev restart-backend.`,
  );
}
