import { join } from 'node:path';
import { startSandbox, stopSandbox, type Sandbox } from '@edge-cluster/sandbox';
import { writePrivate } from '../system/files.ts';
import { interrupted } from '../system/interrupts.ts';
import { lastLines, messageOf, progress } from '../system/output.ts';
import { inCache } from '../system/paths.ts';
import { runQuietly } from '../system/run.ts';
import { installKubectl } from '../toolchain/cachedTools.ts';
import type { StackState, Target } from './StackState.ts';

export interface Host {
  kubeconfig: string;
  binDir: string;
  workloadImage: string;
  sandbox?: Sandbox;
}

async function connectToContext(
  context: string,
  state: StackState,
): Promise<Host> {
  const binDir = await installKubectl();
  const kubectl = (...args: string[]): Promise<string> =>
    runQuietly(join(binDir, 'kubectl'), [`--context=${context}`, ...args], {
      cwd: process.cwd(),
      timeoutMs: 120_000,
    });
  try {
    await kubectl('get', '--raw=/version', '--request-timeout=15s');
  } catch (error) {
    throw new Error(
      `Check the context ${context}: ${lastLines(messageOf(error), 1)}`,
    );
  }
  // A file with this context alone, so that nothing that reads it can reach another cluster.
  const kubeconfig = join(state.dir, 'run', 'host.kubeconfig');
  writePrivate(
    kubeconfig,
    await kubectl('config', 'view', '--minify', '--flatten'),
  );
  return { kubeconfig, binDir, workloadImage: 'busybox:1.37' };
}

async function startSandboxHost(
  target: Target,
  state: StackState,
): Promise<Host> {
  const stateDir = state.sandboxDir;
  // Its start takes no signal, but fails as soon as it is stopped.
  const cutShort = (): Promise<void> =>
    stopSandbox({ stateDir }).catch(error => progress(messageOf(error)));
  interrupted.addEventListener('abort', cutShort);
  try {
    const sandbox = await startSandbox({
      cacheDir: inCache(),
      stateDir,
      pull: target.pull,
      log: progress,
    });
    const { hosts, binDir, workloadImage } = sandbox;
    return { kubeconfig: hosts.default, binDir, workloadImage, sandbox };
  } finally {
    interrupted.removeEventListener('abort', cutShort);
  }
}

export function startHost(target: Target, state: StackState): Promise<Host> {
  return target.context
    ? connectToContext(target.context, state)
    : startSandboxHost(target, state);
}
