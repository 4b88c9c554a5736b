import { copyFileSync, existsSync, mkdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { progress } from '../system/output.ts';
import type { StackState, Target } from './StackState.ts';
import { describeHost, startStack } from './startStack.ts';
import { stopStack } from './stopStack.ts';

/** Lets tests find the stack, and makes their own `./dev start` bring back the same one. */
function envOf(state: StackState): NodeJS.ProcessEnv {
  const { target, hosts } = state.record() ?? {};
  return {
    EDGE_CLUSTER_DEV_DIR: state.dir,
    EDGE_CLUSTER_CONTEXT: target?.context,
    EDGE_CLUSTER_EXPOSURE: target?.exposure,
    EDGE_CLUSTER_HOSTS: hosts?.second ? '2' : undefined,
  };
}

async function discard(
  throwaway: StackState,
  keeper: StackState,
): Promise<void> {
  await stopStack(throwaway);
  if (existsSync(throwaway.backend.logPath)) {
    const logs = dirname(keeper.backend.logPath);
    mkdirSync(logs, { recursive: true });
    copyFileSync(throwaway.backend.logPath, join(logs, 'test-backend.log'));
  }
  rmSync(throwaway.dir, { recursive: true, force: true, maxRetries: 3 });
}

/** Does some work on the running stack, or else on a fresh one that is removed afterwards. */
export async function withStack(
  state: StackState,
  target: Target,
  work: (stack: StackState, env: NodeJS.ProcessEnv) => Promise<void>,
): Promise<void> {
  if (state.isRunning()) {
    if (target.context && target.context !== state.record()?.target.context) {
      throw new Error(`Run ./dev stop first. ${describeHost(state)}`);
    }
    progress(`Using the running stack. ${describeHost(state)}`);
    await work(state, envOf(state));
    return;
  }
  const { throwaway } = state;
  if (throwaway.isStarting()) {
    throw new Error('Wait for the other ./dev test, which is still at work.');
  }
  // The remains of a crashed stack would hold the ports and the sandbox.
  await stopStack(state);
  await discard(throwaway, state);
  try {
    await startStack(throwaway, target);
    progress(describeHost(throwaway));
    await work(throwaway, envOf(throwaway));
  } finally {
    await discard(throwaway, state);
  }
}
