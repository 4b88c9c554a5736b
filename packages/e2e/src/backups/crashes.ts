import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { readDevEnv } from '@edge-cluster/dev';
import { crashBackend, SYSTEM_NAMESPACE } from '../harness';

/**
 * Kills the backend as soon as a host stores one of these stages for the cluster, each once, during `work`.
 * A stage is written `host/Stage`. Gives those at which it did.
 */
export async function withCrashesAt(
  cluster: string,
  stages: string[],
  work: () => Promise<unknown>,
): Promise<string[]> {
  const { hosts, binDir } = readDevEnv();
  const reached: string[] = [];
  let restarts = Promise.resolve();
  const watches = Object.entries(hosts).map(([host, kubeconfig]) => {
    const watch = spawn(join(binDir, 'kubectl'), [
      ...[`--kubeconfig=${kubeconfig}`, `--namespace=${SYSTEM_NAMESPACE}`],
      ...['get', 'edgeclusters', `--field-selector=metadata.name=${cluster}`],
      ...['--watch', `--output=jsonpath=${host}/{.status.work.stage}{"\\n"}`],
    ]);
    createInterface(watch.stdout).on('line', stage => {
      if (stages.includes(stage) && !reached.includes(stage)) {
        reached.push(stage);
        restarts = restarts.then(crashBackend);
      }
    });
    return watch;
  });
  try {
    await work();
  } finally {
    watches.forEach(watch => watch.kill());
    await restarts;
  }
  return reached;
}
