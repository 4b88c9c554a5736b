import { readDevEnv } from '@edge-cluster/dev';
import { hostKubectl, hostKubectlOn, SYSTEM_NAMESPACE } from '../harness';

const LEASE = ['lease/edge-cluster', `--namespace=${SYSTEM_NAMESPACE}`];

/** Who reconciles the default host. */
export function leaseHolder(): Promise<string> {
  return hostKubectl([
    ...['get', ...LEASE],
    '--output=jsonpath={.spec.holderIdentity}',
  ]);
}

/** Spares the next backend the wait for a dead one's Leases to run out. */
export async function freeLeases(): Promise<void> {
  await Promise.all(
    Object.keys(readDevEnv().hosts).map(host =>
      hostKubectlOn(host)(['delete', ...LEASE, '--ignore-not-found']),
    ),
  );
}
