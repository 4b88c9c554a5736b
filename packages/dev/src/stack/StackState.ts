import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { HostName } from '@edge-cluster/sandbox';
import { Daemon, isAlive, type ProcessIdentity } from '../system/Daemon.ts';
import { readIfPresent, readJson, writePrivate } from '../system/files.ts';
import { backendUrl } from './addresses.ts';
import { devEnvPath } from './devEnv.ts';
import type { Host } from './startHost.ts';

/** How many test files can have a backend to themselves at once. */
export const TEST_BACKENDS = 3;

/** Which host to run against. With no context, the sandbox. */
export interface Target {
  /** The system namespace, in place of the default. */
  namespace?: string;
  /** The backend's port, in place of the default. */
  port?: number;
  /** The bucket for backups, in place of the default. */
  bucket?: string;
  context?: string;
  exposure?: string;
  pull?: boolean;
  /** How many sandbox hosts. One, unless given. */
  hosts?: 1 | 2;
  /** How many clusters each pool keeps warm. None, unless given. */
  poolSize?: number;
  /** The `gcPercent` of the sandbox's default profile. Go's own, unless given. */
  gcPercent?: number;
}

/** The hosts in the backend's config. The second may be stopped. */
export interface Hosts {
  default: Host;
  second?: Host;
}

/** Exists from the beginning of a start until the stop. */
export interface StackRecord {
  target: Target;
  starter: ProcessIdentity;
  /** Set once they have started. */
  hosts?: Hosts;
}

/** The files and processes of one stack: its hosts, the store, the backend and the app. */
export class StackState {
  readonly dir: string;
  readonly app: Daemon;
  readonly backend: Daemon;
  readonly store: Daemon;
  readonly configPath: string;
  readonly envPath: string;
  readonly recordPath: string;
  readonly storeDir: string;

  constructor(dir: string) {
    this.dir = dir;
    this.app = new Daemon(dir, 'app');
    this.backend = new Daemon(dir, 'backend');
    this.store = new Daemon(dir, 'store');
    this.configPath = join(dir, 'app-config.yaml');
    this.envPath = devEnvPath(dir);
    this.recordPath = join(dir, 'run', 'stack.json');
    this.storeDir = join(dir, 'store');
  }

  /** The stack that `./dev test` starts. Its place is fixed, so that `./dev stop` finds one that was left. */
  get throwaway(): StackState {
    return new StackState(join(this.dir, 'test'));
  }

  /** The install check's Backstage, which has a backend only and uses this stack's host. */
  get freshApp(): StackState {
    return new StackState(join(this.dir, 'install'));
  }

  /** See `TestBackends`. Each has a backend only. */
  get testBackends(): StackState[] {
    return Array.from(
      { length: TEST_BACKENDS },
      (_, index) => new StackState(join(this.dir, `backend-${index + 1}`)),
    );
  }

  get backendUrl(): string {
    return backendUrl(this.record()?.target.port);
  }

  sandboxDir(name: HostName): string {
    return join(this.dir, name === 'default' ? 'sandbox' : `sandbox-${name}`);
  }

  /** One for each target, since it holds the claims on that target's cluster names. */
  databaseDir({ context }: Target): string {
    const name = context ? `context-${encodeURIComponent(context)}` : 'sandbox';
    return join(this.dir, 'database', name);
  }

  record(): StackRecord | undefined {
    return readJson<StackRecord>(this.recordPath);
  }

  isRunning(): boolean {
    return (
      existsSync(this.envPath) &&
      this.app.isRunning() &&
      this.backend.isRunning() &&
      this.store.isRunning()
    );
  }

  isStarting(): boolean {
    return !existsSync(this.envPath) && isAlive(this.record()?.starter);
  }

  serviceToken(): string {
    return (
      readIfPresent(join(this.dir, 'service-token')) ??
      this.useServiceToken(randomBytes(32).toString('base64url'))
    );
  }

  useServiceToken(token: string): string {
    writePrivate(join(this.dir, 'service-token'), token);
    return token;
  }
}
