import {
  clusterQuerySchema,
  parseInput,
  type ClusterQuery,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import {
  useUrlView,
  type UrlView,
  type ViewRules,
} from '../../../hooks/useUrlView';

const RULES: ViewRules<ClusterQuery> = {
  parse: given => parseInput(clusterQuerySchema, given, 'URL'),
  filters: [
    'q',
    'mine',
    'phase',
    'host',
    'version',
    'offlineDevices',
    'labelSelector',
  ],
};

export type FleetView = UrlView<ClusterQuery>;

export function useFleetView(): FleetView {
  return useUrlView(RULES);
}
