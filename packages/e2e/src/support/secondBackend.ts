import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { backendCommand, stateDir } from '@edge-cluster/dev';
import { stringify } from 'yaml';
import { env, eventually, tempPath, writeTempFile } from '../harness';

const PORT = 7207;

export interface SecondBackend {
  /** Calls its REST API as an admin. `path` starts after `/v1`. */
  call<Body>(method: string, path: string, body?: object): Promise<Body>;
  stop(): Promise<void>;
}

/** A whole second Backstage backend on the stack's hosts, with a database of its own. */
export async function startSecondBackend(
  config: object,
): Promise<SecondBackend> {
  const baseUrl = `http://127.0.0.1:${PORT}`;
  const backend = {
    baseUrl,
    listen: { port: PORT },
    database: { connection: { directory: tempPath('database') } },
  };
  const {
    args,
    cwd,
    env: variables,
  } = backendCommand([
    join(stateDir(), 'app-config.yaml'),
    writeTempFile('app-config.yaml', stringify({ ...config, backend })),
  ]);
  const child = spawn(process.execPath, args, {
    cwd,
    env: { ...process.env, ...variables },
    stdio: 'ignore',
  });
  const ended = once(child, 'exit');
  const second: SecondBackend = {
    async call(method, path, body) {
      const response = await fetch(`${baseUrl}/api/edge-cluster/v1${path}`, {
        method,
        headers: {
          Authorization: `Bearer ${env.serviceToken}`,
          'Content-Type': 'application/json',
        },
        body: JSON.stringify(body),
        signal: AbortSignal.timeout(60_000),
      });
      if (!response.ok) {
        throw new Error(`${response.status}: ${await response.text()}`);
      }
      return response.json();
    },
    async stop() {
      child.kill();
      await ended;
    },
  };
  try {
    await eventually(
      async () =>
        expect(await second.call('GET', '/clusters')).toMatchObject({
          unavailableHosts: [],
        }),
      { timeoutMs: 180_000 },
    );
  } catch (error) {
    await second.stop();
    throw error;
  }
  return second;
}
