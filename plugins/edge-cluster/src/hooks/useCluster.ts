import { useApi } from '@backstage/core-plugin-api';
import type { Cluster } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { useCallback } from 'react';
import { edgeClusterApiRef } from '../api/edgeClusterApiRef';
import { usePolled, type Polled } from './usePolled';

export function useCluster(name: string): Polled<Cluster> {
  const api = useApi(edgeClusterApiRef);
  return usePolled(
    useCallback(signal => api.getCluster(name, { signal }), [api, name]),
  );
}
