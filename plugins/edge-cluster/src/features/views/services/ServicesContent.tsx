import { useApi } from '@backstage/core-plugin-api';
import { useTranslationRef } from '@backstage/core-plugin-api/alpha';
import type { ServiceRow } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { useCallback } from 'react';
import { edgeClusterApiRef } from '../../../api/edgeClusterApiRef';
import type { RowLoader } from '../../../hooks/usePagedRows';
import { edgeClusterTranslationRef } from '../../../translation';
import {
  EntityCluster,
  type ClusterViewProps,
} from '../../../components/common/EntityCluster';
import { StatusLabel } from '../../../components/common/StatusLabel';
import type { Tone } from '../../../components/common/tones';
import { NamespacedTable, type Column } from '../../../components/table';

/** As kubectl prints it, such as 80:30080/TCP. */
function formatPort({
  port,
  nodePort,
  protocol,
}: ServiceRow['ports'][number]): string {
  return nodePort ? `${port}:${nodePort}/${protocol}` : `${port}/${protocol}`;
}

function endpointsTone({
  ready,
  total,
}: NonNullable<ServiceRow['endpoints']>): Tone {
  if (ready === 0) {
    // One with no pods at all may be scaled to zero on purpose.
    return total === 0 ? 'neutral' : 'error';
  }
  return ready < total ? 'warning' : 'ok';
}

function ServicesTable({ clusterName }: ClusterViewProps): JSX.Element {
  const { t } = useTranslationRef(edgeClusterTranslationRef);
  const api = useApi(edgeClusterApiRef);
  const list = useCallback<RowLoader<ServiceRow>>(
    (query, signal) => api.listServices(clusterName, query, { signal }),
    [api, clusterName],
  );
  const columns: Column<ServiceRow>[] = [
    { title: t('columns.type'), sortBy: 'type', render: row => row.type },
    {
      title: t('columns.clusterIp'),
      sortBy: 'clusterIp',
      render: row => row.clusterIp,
    },
    {
      title: t('columns.externalAddresses'),
      wraps: true,
      render: row => row.externalAddresses.join(', ') || undefined,
    },
    {
      title: t('columns.ports'),
      wraps: true,
      render: row => row.ports.map(formatPort).join(', ') || undefined,
    },
    {
      title: t('columns.endpoints'),
      render: ({ endpoints }) =>
        endpoints && (
          <StatusLabel
            tone={endpointsTone(endpoints)}
          >{`${endpoints.ready}/${endpoints.total}`}</StatusLabel>
        ),
    },
  ];
  return (
    <NamespacedTable
      clusterName={clusterName}
      resource="services"
      list={list}
      columns={columns}
    />
  );
}

export function ServicesContent(): JSX.Element {
  return <EntityCluster view={ServicesTable} />;
}
