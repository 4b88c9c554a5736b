import type { PodRow } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { useTranslation } from '../../../translation';
import {
  EntityCluster,
  type ClusterViewProps,
} from '../../../components/common/EntityCluster';
import type { Column } from '../../../components/table';
import { StatusLabel } from '../../../components/common/StatusLabel';
import { useUrlParameter } from '../../../hooks/useUrlParameter';
import { NamespacedTable } from '../NamespacedTable';
import { PodDrawer } from './PodDrawer';
import { podTone } from './podTone';

function PodsTable({ clusterName }: ClusterViewProps): JSX.Element {
  const { t } = useTranslation();
  const [opened, setOpened] = useUrlParameter('pod');
  const [namespace, name] = opened?.split('/') ?? [];
  const columns: Column<PodRow>[] = [
    { title: t('columns.ready'), sortBy: 'ready', render: row => row.ready },
    {
      title: t('columns.status'),
      sortBy: 'status',
      render: row => (
        <StatusLabel tone={podTone(row)}>{row.status}</StatusLabel>
      ),
    },
    {
      title: t('columns.restarts'),
      sortBy: 'restarts',
      render: row => row.restarts,
    },
    { title: t('columns.node'), sortBy: 'node', render: row => row.node },
    { title: t('columns.ip'), sortBy: 'ip', render: row => row.ip },
  ];
  return (
    <NamespacedTable
      clusterName={clusterName}
      resource="pods"
      list={(api, query, options) => api.listPods(clusterName, query, options)}
      columns={columns}
      onOpen={row => setOpened(`${row.namespace}/${row.name}`)}
    >
      {namespace && name && (
        <PodDrawer
          key={opened}
          clusterName={clusterName}
          pod={{ namespace, name }}
          onClose={() => setOpened(undefined)}
        />
      )}
    </NamespacedTable>
  );
}

export function PodsContent(): JSX.Element {
  return <EntityCluster view={PodsTable} />;
}
