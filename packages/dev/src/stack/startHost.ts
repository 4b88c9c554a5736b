import { join } from 'node:path';
import {
  startSandbox,
  stopSandbox,
  type HostName,
  type Sandbox,
} from '@edge-cluster/sandbox';
import { writePrivate } from '../system/files.ts';
import { interrupted } from '../system/interrupts.ts';
import { lastLines, messageOf, progress } from '../system/output.ts';
import { inCache } from '../system/paths.ts';
import { runQuietly } from '../system/run.ts';
import { installKubectl } from '../toolchain/cachedTools.ts';
import { accountKubeconfig, hostKubectl } from './hostKubectl.ts';
import type { Hosts, StackState, Target } from './StackState.ts';

export interface Host {
  /** An admin's. */
  kubeconfig: string;
  /** In the sandbox, it has just the rights that `deploy/` gives. */
  backendKubeconfig: string;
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
  return {
    kubeconfig,
    backendKubeconfig: kubeconfig,
    binDir,
    workloadImage: 'docker.io/library/busybox:1.37',
  };
}

/** Prepares the sandbox as docs/install.md says, and gives the path of a kubeconfig for the account that it makes. */
async function createBackendAccount(
  name: HostName,
  sandbox: Sandbox,
  state: StackState,
): Promise<string> {
  const kubectl = hostKubectl(sandbox, state);
  await kubectl(
    'apply',
    '--server-side',
    '--force-conflicts',
    // Relative, since kubectl would split the checkout's path at a comma.
    '--filename=deploy/rbac.yaml',
    '--filename=deploy/admission-policy.yaml',
  );
  const path = join(state.dir, 'run', `backend-${name}.kubeconfig`);
  writePrivate(
    path,
    await accountKubeconfig(kubectl, 'edge-cluster', 'edge-cluster-system'),
  );
  return path;
}

export async function startSandboxHost(
  name: HostName,
  target: Target,
  state: StackState,
): Promise<Host> {
  const stateDir = state.sandboxDir(name);
  // Its start takes no signal, but fails as soon as it is stopped.
  const cutShort = (): Promise<void> =>
    stopSandbox({ stateDir, name }).catch(error => progress(messageOf(error)));
  interrupted.addEventListener('abort', cutShort);
  try {
    const sandbox = await startSandbox({
      cacheDir: inCache(),
      stateDir,
      name,
      pull: target.pull,
      log: progress,
    });
    const { kubeconfig, binDir, workloadImage } = sandbox;
    return {
      kubeconfig,
      backendKubeconfig: await createBackendAccount(name, sandbox, state),
      binDir,
      workloadImage,
      sandbox,
    };
  } finally {
    interrupted.removeEventListener('abort', cutShort);
  }
}

export async function startHosts(
  target: Target,
  state: StackState,
): Promise<Hosts> {
  if (target.context) {
    return { default: await connectToContext(target.context, state) };
  }
  // One after the other: the first start installs and builds what both use.
  const hosts: Hosts = {
    default: await startSandboxHost('default', target, state),
  };
  if (target.hosts === 2) {
    hosts.second = await startSandboxHost('second', target, state);
  }
  return hosts;
}
