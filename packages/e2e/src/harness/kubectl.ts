import { isAbsolute, join } from 'node:path';
import { readDevEnv } from '@edge-cluster/dev';
import { env } from './env';
import { run, type RunOptions } from './run';
import { tempPath, writeTempFile } from './tempFiles';

/** The real kubectl, bound to one cluster. It gives its output, and throws if it fails. */
export interface Kubectl {
  (args: string[], options?: RunOptions): Promise<string>;
  /** Adds `--output=json`, and parses the output. */
  json<Result = unknown>(args: string[], options?: RunOptions): Promise<Result>;
}

function kubectlAt(kubeconfigPath: string): Kubectl {
  let cacheDir: string | undefined;
  const kubectl = (args: string[], options?: RunOptions): Promise<string> => {
    // Addresses are used again, so a shared cache could hold another cluster's discovery.
    cacheDir ??= tempPath('cache');
    return run(
      join(env.binDir, 'kubectl'),
      [`--kubeconfig=${kubeconfigPath}`, `--cache-dir=${cacheDir}`, ...args],
      // It ends too soon for garbage collection to be worth a third of its CPU time.
      { env: { GOGC: '800' }, ...options },
    );
  };
  return Object.assign(kubectl, {
    async json<Result>(args: string[], options?: RunOptions): Promise<Result> {
      return JSON.parse(await kubectl([...args, '--output=json'], options));
    },
  });
}

/** An admin of the default host. */
export const hostKubectl = kubectlAt(env.hosts.default);

/** An admin of a host, given by its name or by the path of its kubeconfig. */
export function hostKubectlOn(host: string): Kubectl {
  if (host === 'default') {
    return hostKubectl;
  }
  // Read afresh, since a test may have added the host.
  const path = isAbsolute(host) ? host : readDevEnv().hosts[host];
  if (!path) {
    throw new Error(`The stack has no host ${host}`);
  }
  return kubectlAt(path);
}

export function kubectlWith(kubeconfigText: string): Kubectl {
  return kubectlAt(writeTempFile('kubeconfig', kubeconfigText));
}
