import { useApi } from '@backstage/core-plugin-api';
import type { ClusterPermissions } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { useCallback } from 'react';
import { edgeClusterApiRef } from '../api/edgeClusterApiRef';
import { usePolled, type Polled } from './usePolled';
import { clusterSignals } from './useSignals';

/** What the user may do with a cluster. It is polled, so that a page follows a change of access. */
export function usePermissions(name: string): Polled<ClusterPermissions> {
  const api = useApi(edgeClusterApiRef);
  return usePolled(
    useCallback(signal => api.getPermissions(name, { signal }), [api, name]),
    { signals: clusterSignals(name, 'cluster') },
  );
}
