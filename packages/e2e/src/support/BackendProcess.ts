import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync } from 'node:fs';
import { join } from 'node:path';
import { backendCommand, stateDir } from '@edge-cluster/dev';
import { stringify } from 'yaml';
import { type Answer, env, eventually, writeTempFile } from '../harness';

/** The harness calls this port, so the stack's own backend must have been stopped. */
export const STACK_PORT = Number(new URL(env.backendUrl).port);
export const SPARE_PORT = 7207;

export interface BackendOptions {
  port: number;
  /** Merged last. */
  config?: object;
  /** In place of the stack's `backend.database`. */
  database?: object;
  /** A module that runs before the backend, and the variables that it reads. */
  preload?: { path: string; env: Record<string, string> };
}

/** A whole Backstage backend on the stack's hosts, as a child of the test. */
export class BackendProcess {
  readonly ended: Promise<unknown>;
  private readonly baseUrl: string;
  private readonly child: ChildProcess;

  constructor({ port, config, database, preload }: BackendOptions) {
    this.baseUrl = `http://127.0.0.1:${port}`;
    const backend = { baseUrl: this.baseUrl, listen: { port }, database };
    const command = backendCommand(
      [
        join(stateDir(), 'app-config.yaml'),
        writeTempFile('app-config.yaml', stringify({ ...config, backend })),
      ],
      preload?.path,
    );
    const name = port === STACK_PORT ? 'backend' : 'second-backend';
    const log = openSync(join(stateDir(), 'logs', `${name}.log`), 'a', 0o600);
    this.child = spawn(process.execPath, command.args, {
      cwd: command.cwd,
      env: { ...process.env, ...command.env, ...preload?.env },
      stdio: ['ignore', log, log],
    });
    closeSync(log);
    this.ended = once(this.child, 'exit');
  }

  /** Returns once it has listed every host. */
  static async start(options: BackendOptions): Promise<BackendProcess> {
    const backend = new BackendProcess(options);
    try {
      await backend.waitUntilReady();
    } catch (error) {
      await backend.stop();
      throw error;
    }
    return backend;
  }

  waitUntilReady(): Promise<void> {
    return eventually(
      async () =>
        expect((await this.request('GET', '/clusters')).body).toMatchObject({
          unavailableHosts: [],
        }),
      { timeoutMs: 180_000 },
    );
  }

  /** Calls its REST API as an admin. `path` starts after `/v1`. */
  async request<Body>(
    method: string,
    path: string,
    body?: object,
  ): Promise<Answer<Body>> {
    const response = await fetch(`${this.baseUrl}/api/edge-cluster/v1${path}`, {
      method,
      headers: {
        Authorization: `Bearer ${env.serviceToken}`,
        'Content-Type': 'application/json',
      },
      body: JSON.stringify(body),
      signal: AbortSignal.timeout(60_000),
    });
    return { status: response.status, body: await response.json() };
  }

  signal(signal: NodeJS.Signals): void {
    this.child.kill(signal);
  }

  async stop(signal: NodeJS.Signals = 'SIGTERM'): Promise<void> {
    this.signal(signal);
    // One that is frozen could not act on it.
    this.signal('SIGCONT');
    await this.ended;
  }
}
