import type { DistributionName } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { readDevEnv } from '@edge-cluster/dev';

/** The running stack. */
export const env = readDevEnv();

/** A BusyBox image that the host's and the tenants' nodes can run. */
export const { workloadImage } = env;

/** False under `--context`, where the host is the user's own and the images are the real ones. */
export const onSandbox = !process.env.EDGE_CLUSTER_CONTEXT;

/** The one that deploy/ names. */
export const DEFAULT_SYSTEM_NAMESPACE = 'edge-cluster-system';
/** The one of the backend under test. */
export const SYSTEM_NAMESPACE = env.systemNamespace ?? DEFAULT_SYSTEM_NAMESPACE;

/** The guest's group. It may have workers. */
export const GUESTS = 'group:default/guests';
/** The admins. They may have workers. */
export const PLATFORM = 'group:default/platform';
/** Not the guest's group. It may not have workers. */
export const RETAIL = 'group:default/retail';

/** Under `./dev test --full`. */
export const isFullRun = Boolean(process.env.EDGE_CLUSTER_FULL);

/** For a story that takes minutes: one distribution, and in a full run both. */
export function slowStoryOn(usual: DistributionName): DistributionName[] {
  return isFullRun ? ['k3s', 'kubernetes'] : [usual];
}
