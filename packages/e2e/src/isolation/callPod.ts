import { spawn } from 'node:child_process';
import { request, type RequestOptions } from 'node:https';
import { join } from 'node:path';
import { env, eventually, tempPath } from '../harness';

export interface PodPort {
  namespace: string;
  pod: string;
  port: number;
}

function statusOf(options: RequestOptions, body?: string): Promise<number> {
  return new Promise((resolve, reject) => {
    request({ ...options, agent: false, signal: AbortSignal.timeout(30_000) })
      .on('response', response => resolve(Number(response.resume().statusCode)))
      .on('error', reject)
      .end(body);
  });
}

/** Sends one HTTPS request to a pod on the host, by a port-forward, and gives the answer's status. */
export async function callPod(
  { namespace, pod, port }: PodPort,
  options: RequestOptions,
  body?: string,
): Promise<number> {
  const forward = spawn(join(env.binDir, 'kubectl'), [
    `--kubeconfig=${env.hosts.default}`,
    `--cache-dir=${tempPath('cache')}`,
    `--namespace=${namespace}`,
    ...['port-forward', '--address=127.0.0.1', `pod/${pod}`, `:${port}`],
  ]);
  let output = '';
  [forward.stdout, forward.stderr].forEach(stream =>
    stream.on('data', text => {
      output += text;
    }),
  );
  try {
    const localPort = await eventually(
      () => {
        const found = /127\.0\.0\.1:(\d+) ->/.exec(output);
        if (!found) {
          throw new Error(`kubectl forwards no port: ${output}`);
        }
        return Number(found[1]);
      },
      { intervalMs: 25 },
    );
    return await statusOf(
      { ...options, host: '127.0.0.1', port: localPort },
      body,
    );
  } finally {
    forward.kill();
  }
}
