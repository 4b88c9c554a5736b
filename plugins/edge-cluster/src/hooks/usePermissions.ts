import type { ClusterPermissions } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { usePolled, type Polled } from './usePolled';
import { clusterSignals } from './useSignals';

/** What the user may do with a cluster. The answer is polled, so that a page follows a change of access. */
export function usePermissions(name: string): Polled<ClusterPermissions> {
  return usePolled(
    ['permissions', name],
    (api, options) => api.getPermissions(name, options),
    { signals: clusterSignals(name, 'cluster') },
  );
}
