import { join } from 'node:path';
import { stringify } from 'yaml';
import { runQuietly } from '../system/run.ts';
import type { StackState } from './StackState.ts';

export type HostKubectl = (...args: string[]) => Promise<string>;

/** kubectl as an admin of the host. */
export function hostKubectl(
  { kubeconfig, binDir }: { kubeconfig: string; binDir: string },
  state: StackState,
): HostKubectl {
  return (...args) =>
    runQuietly(
      join(binDir, 'kubectl'),
      [
        `--kubeconfig=${kubeconfig}`,
        `--cache-dir=${join(state.dir, 'run', 'kubectl-cache')}`,
        ...args,
      ],
      { timeoutMs: 120_000 },
    );
}

/** The text of a kubeconfig for one of the host's service accounts. */
export async function accountKubeconfig(
  kubectl: HostKubectl,
  account: string,
  namespace: string,
): Promise<string> {
  const [token, adminConfig] = await Promise.all([
    kubectl(
      ...['create', 'token', account],
      ...[`--namespace=${namespace}`, '--duration=8760h'],
    ),
    kubectl('config', 'view', '--minify', '--flatten', '--output=json'),
  ]);
  const config: { users: Array<{ name: string }> } = JSON.parse(adminConfig);
  const users = [{ name: config.users[0].name, user: { token: token.trim() } }];
  return stringify({ ...config, users });
}
