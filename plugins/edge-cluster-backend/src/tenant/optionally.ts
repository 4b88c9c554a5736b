import type { KubeClient } from '../kube/KubeClient';
import { deadline } from '../util/timing';

const WORTH_WAITING_MS = 5_000;

/** Reads what rows can do without. Undefined if that fails or is slow. */
export function optionally<T>(
  client: KubeClient,
  read: (client: KubeClient) => Promise<T>,
): Promise<T | undefined> {
  return read(
    client.withSignal(deadline(WORTH_WAITING_MS, 'it is slow')),
  ).catch(() => undefined);
}
