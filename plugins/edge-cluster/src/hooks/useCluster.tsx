import type { Cluster } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { createContext, useContext, type ReactNode } from 'react';
import { usePolled, type Polled } from './usePolled';
import { clusterSignals } from './useSignals';

const ClusterContext = createContext<Polled<Cluster> | undefined>(undefined);

/** Gives the parts of a view the cluster that they are about. */
export function ClusterProvider(props: {
  name: string;
  children: ReactNode;
}): JSX.Element {
  const { name, children } = props;
  const cluster = usePolled(
    ['cluster', name],
    (api, options) => api.getCluster(name, options),
    { signals: clusterSignals(name, 'cluster') },
  );
  return (
    <ClusterContext.Provider value={cluster}>
      {children}
    </ClusterContext.Provider>
  );
}

export function useCluster(): Polled<Cluster> {
  const cluster = useContext(ClusterContext);
  if (!cluster) {
    throw new Error('useCluster needs a ClusterProvider above it');
  }
  return cluster;
}
