import type { KubeClient } from '../kube/KubeClient';
import { withTimeout } from '../util/timing';

const TIMEOUT_MS = 5_000;

/** Reads data that a view can do without. Undefined if the read fails or is slow. */
export function optionally<T>(
  client: KubeClient,
  read: (client: KubeClient) => Promise<T>,
): Promise<T | undefined> {
  return withTimeout(TIMEOUT_MS, signal =>
    read(client.withSignal(signal)),
  ).catch(() => undefined);
}
