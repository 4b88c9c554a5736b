import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { env, eventually, tempPath } from '../harness';

export interface PodPort {
  namespace: string;
  pod: string;
  port: number;
}

/** Runs `kubectl port-forward` for as long as `use` takes, and gives it the port on loopback. */
export async function withPortForward<Result>(
  kubeconfigPath: string,
  { namespace, pod, port }: PodPort,
  use: (localPort: number) => Promise<Result>,
): Promise<Result> {
  const forward = spawn(join(env.binDir, 'kubectl'), [
    `--kubeconfig=${kubeconfigPath}`,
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
    return await use(localPort);
  } finally {
    forward.kill();
  }
}
