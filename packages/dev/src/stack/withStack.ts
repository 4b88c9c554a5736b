import { copyFileSync, existsSync, mkdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { progress } from '../system/output.ts';
import { BACKEND_GRACE_MS, startBackend } from './backend.ts';
import { waitForPools } from './pools.ts';
import { waitForBackend, waitForHosts } from './readiness.ts';
import { writeConfig } from './stackFiles.ts';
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
    EDGE_CLUSTER_POOL_SIZE: '0',
  };
}

async function resizePools(state: StackState, poolSize: number): Promise<void> {
  const record = state.record();
  if (record?.hosts) {
    const target = { ...record.target, poolSize };
    writeConfig(state, { ...record, target }, record.hosts);
    await state.backend.stop(BACKEND_GRACE_MS);
    await startBackend(state);
    await waitForBackend(state);
    await waitForHosts(state, ['default']);
  }
}

/** Tests watch clusters being built, and count what is on the host. */
async function withoutPools(
  state: StackState,
  work: () => Promise<void>,
): Promise<void> {
  const poolSize = state.record()?.target.poolSize;
  if (!poolSize) {
    await work();
    return;
  }
  progress('Emptying the warm pools until the end of the run');
  try {
    await resizePools(state, 0);
    await waitForPools(state);
    await work();
  } finally {
    await resizePools(state, poolSize);
  }
}

async function discard(
  throwaway: StackState,
  keeper: StackState,
): Promise<void> {
  await stopStack(throwaway);
  const logs = dirname(keeper.backend.logPath);
  for (const [index, { backend }] of [
    throwaway,
    ...throwaway.testBackends,
  ].entries()) {
    if (existsSync(backend.logPath)) {
      const name = index === 0 ? 'test-backend' : `test-backend-${index}`;
      mkdirSync(logs, { recursive: true });
      copyFileSync(backend.logPath, join(logs, `${name}.log`));
    }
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
    await withoutPools(state, () => work(state, envOf(state)));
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
