import type {
  Cluster,
  NodeCounts,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { usePolled, type Polled } from '../../../hooks/usePolled';
import { fleetSignals } from './fleetSignals';

export type NodeCount = NodeCounts['clusters'][string];

/** Node counts by cluster name, for the clusters whose API has been up. */
export function useNodeCounts(
  clusters: Cluster[],
): Polled<Map<string, NodeCount>> {
  const names = clusters
    .filter(({ status }) => status.apiFirstUpAt)
    .map(({ name }) => name)
    .sort()
    .join();
  return usePolled(
    ['nodeCounts', names],
    async (api, { signal }) => {
      const answer = names
        ? await api.countNodes(names.split(','), { signal })
        : undefined;
      return new Map(Object.entries(answer?.clusters ?? {}));
    },
    { signals: fleetSignals },
  );
}
