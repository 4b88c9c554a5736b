import { join } from 'node:path';
import { repoRoot } from '@edge-cluster/dev';
import { stringify } from 'yaml';
import { run } from './run';
import { writeTempFile } from './tempFiles';

export interface RestartOptions {
  /** SIGKILL in place of SIGTERM. */
  kill?: boolean;
  /** Merged last, until the next restart or the end of the test file. */
  config?: object;
}

let extraConfig: object | undefined;

/** Returns once the new backend is ready. */
export async function restartBackend({
  kill,
  config,
}: RestartOptions = {}): Promise<void> {
  extraConfig = config;
  const args = [
    'restart-backend',
    ...(kill ? ['--kill'] : []),
    ...(config
      ? ['--config', writeTempFile('app-config.yaml', stringify(config))]
      : []),
  ];
  await run(join(repoRoot(), 'dev'), args, { timeoutMs: 5 * 60_000 });
}

export function hasExtraConfig(): boolean {
  return extraConfig !== undefined;
}
