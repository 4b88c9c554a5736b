import { useApi } from '@backstage/core-plugin-api';
import type { Options } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { useCallback } from 'react';
import { edgeClusterApiRef } from '../api/edgeClusterApiRef';
import { usePolled, type Polled } from './usePolled';

export function useOptions(): Polled<Options> {
  const api = useApi(edgeClusterApiRef);
  return usePolled(
    useCallback(signal => api.getOptions({ signal }), [api]),
    { once: true },
  );
}
