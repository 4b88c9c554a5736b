import { existsSync, mkdirSync, renameSync } from 'node:fs';
import { checkPrerequisites, waitForGateway } from '@edge-cluster/sandbox';
import { identify } from '../system/Daemon.ts';
import { writeJson } from '../system/files.ts';
import { progress } from '../system/output.ts';
import { buildApp, startApp } from './app.ts';
import { startBackend } from './backend.ts';
import { waitForPools } from './pools.ts';
import { waitForApp, waitForBackend, waitForHosts } from './readiness.ts';
import { writeConfig, writeDevEnv } from './stackFiles.ts';
import type { StackRecord, StackState, Target } from './StackState.ts';
import { startHosts } from './startHost.ts';
import { stopStack } from './stopStack.ts';
import { startStore } from './store.ts';

async function bringUp(state: StackState, record: StackRecord): Promise<void> {
  const { target } = record;
  // A wrong context should fail before the long build. The sandbox is slow, so the build runs beside it.
  const hostsStart = startHosts(target, state);
  const build = target.context ? hostsStart.then(buildApp) : buildApp();
  const storeStart = startStore(state);
  // Let all end before a failure of one leads to the clean-up.
  await Promise.allSettled([hostsStart, build, storeStart]);
  const hosts = await hostsStart;
  await build;
  await storeStart;

  progress('Starting Backstage');
  writeConfig(state, record, hosts);
  await startBackend(state);
  await startApp(state);
  await waitForApp(state);
  await waitForBackend(state);
  await waitForHosts(state, Object.keys(hosts));
  if (hosts.default.sandbox) {
    await waitForGateway();
  }
  if (target.poolSize) {
    progress('Warming the pools');
    await waitForPools(state);
  }
  writeDevEnv(state, hosts);
}

/** Starts the hosts, the store, the backend and the app, and returns once they are ready. A failure leaves nothing running. */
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
  return record?.hosts?.default.sandbox?.k3s === 'stand-in'
    ? 'The host is the sandbox. Its k3s clusters run a stand-in built from upstream Kubernetes, not k3s itself.'
    : 'The host is the sandbox, with the real k3s.';
}
