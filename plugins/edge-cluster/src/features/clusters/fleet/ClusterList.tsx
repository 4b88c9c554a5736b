import type {
  Cluster,
  ClusterPage,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { usePagedRows } from '../../../hooks/usePagedRows';
import { ClusterTable } from './ClusterTable';
import { fleetSignals } from './fleetSignals';
import type { FleetView } from './useFleetView';
import { ViewList } from './ViewList';

export function ClusterList({ view }: { view: FleetView }): JSX.Element {
  const { query } = view;
  const rows = usePagedRows<Cluster, ClusterPage>(
    ['clusters', query],
    (api, paging, options) =>
      api.listClusters({ ...query, ...paging }, options),
    { signals: fleetSignals, url: true },
  );
  return (
    <ViewList subject="fleet" view={view} rows={rows}>
      <ClusterTable rows={rows} />
    </ViewList>
  );
}
