import { useApi } from '@backstage/core-plugin-api';
import { useTranslationRef } from '@backstage/core-plugin-api/alpha';
import type { PodRow } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { useCallback, useState } from 'react';
import { edgeClusterApiRef } from '../../../api/edgeClusterApiRef';
import type { RowLoader } from '../../../hooks/usePagedRows';
import { edgeClusterTranslationRef } from '../../../translation';
import {
  EntityCluster,
  type ClusterViewProps,
} from '../../../components/common/EntityCluster';
import { NamespacedTable, type Column } from '../../../components/table';
import { StatusLabel } from '../../../components/common/StatusLabel';
import { PodDrawer } from './PodDrawer';
import { podTone } from './podTone';

function PodsTable({ clusterName }: ClusterViewProps): JSX.Element {
  const { t } = useTranslationRef(edgeClusterTranslationRef);
  const api = useApi(edgeClusterApiRef);
  const [opened, setOpened] = useState<PodRow>();
  const list = useCallback<RowLoader<PodRow>>(
    (query, signal) => api.listPods(clusterName, query, { signal }),
    [api, clusterName],
  );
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
      list={list}
      columns={columns}
      byNode
      onOpen={setOpened}
    >
      {opened && (
        <PodDrawer
          clusterName={clusterName}
          pod={opened}
          onClose={() => setOpened(undefined)}
        />
      )}
    </NamespacedTable>
  );
}

export function PodsContent(): JSX.Element {
  return <EntityCluster view={PodsTable} />;
}
