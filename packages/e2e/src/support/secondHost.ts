import { readDevEnv } from '@edge-cluster/dev';
import { restartBackend } from '../harness';
import { changeSecondHost } from '../harness/secondHostState';

// For `*.alone.sandbox.test.ts` files. The harness undoes all of this once the file ends.

export const SECOND_HOST = 'second';

/** Starts the host, with the clusters that it had, and leaves the backend alone. Gives the path of an admin's kubeconfig. */
export async function startSecondHost(): Promise<string> {
  await changeSecondHost('start');
  return readDevEnv().hosts[SECOND_HOST];
}

/** Starts the host, and restarts the backend with it. Gives the path of an admin's kubeconfig. */
export async function addSecondHost(): Promise<string> {
  const kubeconfig = await startSecondHost();
  await restartBackend();
  return kubeconfig;
}

/** A power cut. The host stays in the backend's config, also over a restart. */
export function stopSecondHost(): Promise<void> {
  return changeSecondHost('stop');
}

/** Stops the host, and takes it out of the config as of the next `restartBackend`. `wipe` destroys all its state. */
export function removeSecondHost({
  wipe = false,
}: { wipe?: boolean } = {}): Promise<void> {
  return changeSecondHost('remove', ...(wipe ? ['--wipe'] : []));
}
