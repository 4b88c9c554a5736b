import { useApi } from '@backstage/core-plugin-api';
import type { Cluster } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { createContext, useCallback, useContext, type ReactNode } from 'react';
import { edgeClusterApiRef } from '../api/edgeClusterApiRef';
import { usePolled, type Polled } from './usePolled';
import { clusterSignals } from './useSignals';

const ClusterContext = createContext<Polled<Cluster> | undefined>(undefined);

/** Polls a cluster once for all the parts of a view, so that they agree on its state. */
export function ClusterProvider(props: {
  name: string;
  children: ReactNode;
}): JSX.Element {
  const { name, children } = props;
  const api = useApi(edgeClusterApiRef);
  const cluster = usePolled(
    useCallback(signal => api.getCluster(name, { signal }), [api, name]),
    { signals: clusterSignals(name, 'cluster') },
  );
  return (
    <ClusterContext.Provider value={cluster}>
      {children}
    </ClusterContext.Provider>
  );
}

/** Undefined on a page that shows no single cluster. */
export function useOptionalCluster(): Polled<Cluster> | undefined {
  return useContext(ClusterContext);
}

export function useCluster(): Polled<Cluster> {
  const cluster = useOptionalCluster();
  if (!cluster) {
    throw new Error('useCluster needs a ClusterProvider above it');
  }
  return cluster;
}
