import { EntityRefLink } from '@backstage/plugin-catalog-react';
import type { Cluster } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { useTranslation } from '../../../translation';
import { FailureNotice } from '../../../components/common/Notice';
import { PagedTable, type Column } from '../../../components/table';
import type { PagedRows } from '../../../hooks/usePagedRows';
import {
  ExpiryCell,
  NodesCell,
  OwnerCell,
  PhaseCell,
  VersionCell,
} from './cells';
import { useNodeCounts } from './useNodeCounts';

export function ClusterTable({
  rows,
}: {
  rows: PagedRows<Cluster>;
}): JSX.Element {
  const { t } = useTranslation();
  const counts = useNodeCounts(rows.page.value?.items ?? []);
  // Stale counts are hidden beside fresh rows. If the rows are stale too, one notice covers both.
  const uncounted = rows.page.failure ? undefined : counts.failure;
  const columns: Column<Cluster, 'phase'>[] = [
    {
      title: t('columns.name'),
      sortBy: 'name',
      wraps: true,
      render: ({ entityRef, name }) => (
        <span style={{ overflowWrap: 'anywhere' }}>
          <EntityRefLink entityRef={entityRef}>{name}</EntityRefLink>
        </span>
      ),
    },
    {
      title: t('fleet.phase'),
      sortBy: 'phase',
      render: row => <PhaseCell cluster={row} />,
    },
    {
      title: t('columns.version'),
      sortBy: 'version',
      render: row => <VersionCell cluster={row} />,
    },
    { title: t('fleet.host'), sortBy: 'host', render: row => row.host },
    {
      title: t('fleet.owner'),
      sortBy: 'owner',
      render: row => <OwnerCell cluster={row} />,
    },
    {
      title: t('fleet.readyNodes'),
      render: row => {
        const count = uncounted ? undefined : counts.value?.get(row.name);
        return count && <NodesCell {...count} />;
      },
    },
    {
      title: t('fleet.expires'),
      sortBy: 'expiresAt',
      render: row => <ExpiryCell cluster={row} />,
    },
  ];
  return (
    <>
      <FailureNotice
        of={uncounted}
        tone="warning"
        text={t('fleet.uncounted')}
      />
      <PagedTable
        label={t('fleet.clusters')}
        columns={columns}
        rows={rows}
        keyOf={row => `${row.host}/${row.name}`}
      />
    </>
  );
}
