import type { ServiceRow } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { useTranslation } from '../../../translation';
import {
  EntityCluster,
  type ClusterViewProps,
} from '../../../components/common/EntityCluster';
import { StatusLabel } from '../../../components/common/StatusLabel';
import type { Tone } from '../../../components/common/tones';
import type { Column } from '../../../components/table';
import { NamespacedTable } from '../NamespacedTable';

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
    // A Service without any pods may be scaled to zero on purpose.
    return total === 0 ? 'neutral' : 'error';
  }
  return ready < total ? 'warning' : 'ok';
}

function ServicesTable({ clusterName }: ClusterViewProps): JSX.Element {
  const { t } = useTranslation();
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
      render: ({ type, externalAddresses }) =>
        externalAddresses.join(', ') ||
        (type === 'LoadBalancer' ? '<pending>' : undefined),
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
      list={(api, query, options) =>
        api.listServices(clusterName, query, options)
      }
      columns={columns}
    />
  );
}

export function ServicesContent(): JSX.Element {
  return <EntityCluster view={ServicesTable} />;
}
