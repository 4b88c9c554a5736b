import { existsSync, mkdirSync, renameSync } from 'node:fs';
import { checkPrerequisites } from '@edge-cluster/sandbox';
import { identify } from '../system/Daemon.ts';
import { writeJson, writePrivate } from '../system/files.ts';
import { progress } from '../system/output.ts';
import { APP_URL, BACKEND_URL } from './addresses.ts';
import { buildApp, startApp } from './app.ts';
import { startBackend } from './backend.ts';
import type { DevEnv } from './devEnv.ts';
import { generateConfig } from './generateConfig.ts';
import { waitForApp, waitForBackend, waitForHost } from './readiness.ts';
import type { StackRecord, StackState, Target } from './StackState.ts';
import { startHost } from './startHost.ts';
import { stopStack } from './stopStack.ts';

async function bringUp(state: StackState, record: StackRecord): Promise<void> {
  const { target } = record;
  // A wrong context should fail before the long build. The sandbox is slow, so the build runs beside it.
  const hostStart = startHost(target, state);
  const build = target.context ? hostStart.then(buildApp) : buildApp();
  // Let both end before a failure of either leads to the clean-up.
  await Promise.allSettled([hostStart, build]);
  const host = await hostStart;
  await build;

  progress('Starting Backstage');
  const serviceToken = state.serviceToken();
  writePrivate(
    state.configPath,
    generateConfig({ stateDir: state.dir, serviceToken, target, host }),
  );
  await startBackend(state);
  await startApp(state);
  await waitForApp(state);
  await waitForBackend(state);
  await waitForHost(state);

  const usesStandIn = host.sandbox?.k3s === 'stand-in';
  writeJson(state.recordPath, { ...record, usesStandIn } satisfies StackRecord);
  writeJson(state.envPath, {
    appUrl: APP_URL,
    backendUrl: BACKEND_URL,
    serviceToken,
    binDir: host.binDir,
    workloadImage: host.workloadImage,
    hosts: { default: host.kubeconfig },
  } satisfies DevEnv);
}

/** Starts the host, the backend and the app, and returns once they are ready. A failure leaves nothing running. */
export async function startStack(
  state: StackState,
  target: Target,
): Promise<void> {
  // A crash may have left a part running.
  await stopStack(state);
  if (!target.context) {
    await checkPrerequisites();
  }
  mkdirSync(state.dir, { recursive: true, mode: 0o700 });
  const { logPath } = state.backend;
  if (existsSync(logPath)) {
    renameSync(logPath, `${logPath}.previous`);
  }
  const record: StackRecord = { target, starter: identify(process.pid) };
  writeJson(state.recordPath, record);
  try {
    await bringUp(state, record);
  } catch (error) {
    await stopStack(state);
    throw error;
  }
}

/** Says what the running stack's clusters run on. */
export function describeHost(state: StackState): string {
  const record = state.record();
  if (record?.target.context) {
    return `The host is the cluster of context ${record.target.context}.`;
  }
  return record?.usesStandIn
    ? 'The host is the sandbox. Its k3s clusters run a stand-in built from upstream Kubernetes, not k3s itself.'
    : 'The host is the sandbox, with the real k3s.';
}
