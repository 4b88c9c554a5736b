import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stateDir, stopStackBackend } from '@edge-cluster/dev';
import { stringify } from 'yaml';
import { signOutUsers } from './callers';
import { dev } from './dev';
import { runPath, writeTempFile } from './tempFiles';

export interface RestartOptions {
  /** SIGKILL in place of SIGTERM. */
  kill?: boolean;
  /** Merged last. It stays until the next restart, so each `*.alone.*` or `*.ownBackend.*` file begins with one, or with `resetBackend`. */
  config?: object;
  /** Empties Backstage's database, the catalog's included, while the backend is down. */
  wipeDatabase?: boolean;
}

// A file, since it must outlast a test file's modules.
const CONFIGURED = 'backend-has-extra-config';
let lastConfig: RestartOptions['config'];

/** Returns once the new backend is ready. */
export async function restartBackend({
  kill,
  config,
  wipeDatabase,
}: RestartOptions = {}): Promise<void> {
  lastConfig = config;
  writeFileSync(runPath(CONFIGURED), '');
  const args = [
    'restart-backend',
    ...(kill ? ['--kill'] : []),
    ...(wipeDatabase ? ['--wipe-database'] : []),
    ...(config
      ? ['--config', writeTempFile('app-config.yaml', stringify(config))]
      : []),
  ];
  await dev(...args);
  if (wipeDatabase) {
    // The keys that signed the users' tokens were in the database.
    signOutUsers();
  }
  if (!config) {
    rmSync(runPath(CONFIGURED));
  }
}

function processRecord(): string {
  return join(stateDir(), 'run', 'backend.json');
}

export function backendPid(): number {
  return JSON.parse(readFileSync(processRecord(), 'utf8')).pid;
}

/** Frees its port and its Leases for a backend of the test's own. `restartBackend` brings it back. */
export async function stopBackend(): Promise<void> {
  writeFileSync(runPath(CONFIGURED), '');
  await stopStackBackend(stateDir());
}

/** Stops the backend dead at this very moment, and starts a new one with the same config. */
export function crashBackend(): Promise<void> {
  // `./dev` takes a second to get to its SIGKILL.
  process.kill(backendPid(), 'SIGSTOP');
  return restartBackend({ kill: true, config: lastConfig });
}

/** Drops any config that an earlier file has left, and starts the backend if it is not running. */
export async function resetBackend(): Promise<void> {
  if (existsSync(runPath(CONFIGURED)) || !existsSync(processRecord())) {
    await restartBackend();
  }
}

/** Whether this file's config may add a cluster's host, or cut it off. */
export function hasChangedHosts(): boolean {
  const { edgeCluster = {} }: { edgeCluster?: object } = lastConfig ?? {};
  return 'hosts' in edgeCluster;
}
