import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Daemon, isAlive, type ProcessIdentity } from '../system/Daemon.ts';
import { readIfPresent, readJson, writePrivate } from '../system/files.ts';
import { devEnvPath } from './devEnv.ts';

/** Which host to run against. With no context, the sandbox. */
export interface Target {
  context?: string;
  exposure?: string;
  pull?: boolean;
}

/** Exists from the beginning of a start until the stop. */
export interface StackRecord {
  target: Target;
  starter: ProcessIdentity;
  usesStandIn?: boolean;
}

/** The files and processes of one stack: a host, the backend and the app. */
export class StackState {
  readonly dir: string;
  readonly app: Daemon;
  readonly backend: Daemon;
  readonly configPath: string;
  readonly envPath: string;
  readonly recordPath: string;
  readonly sandboxDir: string;

  constructor(dir: string) {
    this.dir = dir;
    this.app = new Daemon(dir, 'app');
    this.backend = new Daemon(dir, 'backend');
    this.configPath = join(dir, 'app-config.yaml');
    this.envPath = devEnvPath(dir);
    this.recordPath = join(dir, 'run', 'stack.json');
    this.sandboxDir = join(dir, 'sandbox');
  }

  /** The stack that `./dev test` starts. Its place is fixed, so that `./dev stop` finds one that was left. */
  get throwaway(): StackState {
    return new StackState(join(this.dir, 'test'));
  }

  record(): StackRecord | undefined {
    return readJson<StackRecord>(this.recordPath);
  }

  isRunning(): boolean {
    return (
      existsSync(this.envPath) &&
      this.app.isRunning() &&
      this.backend.isRunning()
    );
  }

  isStarting(): boolean {
    return !existsSync(this.envPath) && isAlive(this.record()?.starter);
  }

  serviceToken(): string {
    const path = join(this.dir, 'service-token');
    const token = readIfPresent(path) ?? randomBytes(32).toString('base64url');
    writePrivate(path, token);
    return token;
  }
}
