import { parseEntityRef } from '@backstage/catalog-model';
import { Link } from '@backstage/core-components';
import { useRouteRef } from '@backstage/core-plugin-api';
import { entityRouteRef } from '@backstage/plugin-catalog-react';
import type { FleetNode } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { useState } from 'react';
import { Age } from '../../../../components/common/Age';
import { Hint } from '../../../../components/common/Hint';
import { StatusLabel } from '../../../../components/common/StatusLabel';
import {
  PagedTable,
  RowButton,
  type Column,
} from '../../../../components/table';
import type { PagedRows } from '../../../../hooks/usePagedRows';
import { useTranslation } from '../../../../translation';
import { NodeVersion } from '../../../nodes/NodeVersion';
import { RetireDialog } from '../../../nodes/RetireDialog';
import { LastKnown } from '../cells';

const WRAPPED = { overflowWrap: 'anywhere' } as const;
// Kubernetes and k3s put these on every node.
const BUILT_IN_LABEL = /(^|\.)(kubernetes|k3s)\.io\//;

function StatusCell({
  node,
  onRetire,
}: {
  node: FleetNode;
  onRetire(node: FleetNode): void;
}): JSX.Element {
  const { ready, offline, stale, observedAt } = node;
  const { t } = useTranslation();
  const readiness = ready ? 'ready' : 'notReady';
  const readyTone = stale ? 'neutral' : 'ok';
  const tone = ready ? readyTone : 'warning';
  return (
    <>
      <StatusLabel tone={offline ? 'error' : tone}>
        {t(`devices.state.${offline ? 'offline' : readiness}`)}
      </StatusLabel>
      {offline && ready && <Hint>{t('devices.returning')}</Hint>}
      {node.missing && (
        <>
          <Hint>{t('devices.missing')}</Hint>
          <RowButton
            aria-label={t('retire.actionOn', { node: node.name })}
            onClick={() => onRetire(node)}
          >
            {t('retire.action')}
          </RowButton>
        </>
      )}
      <LastKnown observedAt={observedAt} />
    </>
  );
}

function LabelsCell({ node }: { node: FleetNode }): JSX.Element {
  const { t } = useTranslation();
  const labels = Object.entries(node.labels)
    .filter(([key]) => !BUILT_IN_LABEL.test(key))
    .map(([key, value]) => `${key}=${value}`);
  return (
    <>
      <span style={WRAPPED}>{labels.join(', ') || '–'}</span>
      {node.labelsTruncated && <Hint>{t('devices.labelsTruncated')}</Hint>}
    </>
  );
}

export function DeviceTable({
  rows,
}: {
  rows: PagedRows<FleetNode>;
}): JSX.Element {
  const { t } = useTranslation();
  const [retiring, setRetiring] = useState<FleetNode>();
  const entityUrl = useRouteRef(entityRouteRef);
  const columns: Column<FleetNode>[] = [
    {
      title: t('columns.name'),
      sortBy: 'name',
      wraps: true,
      render: row => <span style={WRAPPED}>{row.name}</span>,
    },
    {
      title: t('devices.cluster'),
      sortBy: 'cluster',
      wraps: true,
      render: ({ cluster, entityRef }) => (
        <Link
          to={`${entityUrl(parseEntityRef(entityRef))}/nodes`}
          title={t('devices.nodesOf', { cluster })}
          style={WRAPPED}
        >
          {cluster}
        </Link>
      ),
    },
    {
      title: t('columns.status'),
      sortBy: 'ready',
      wraps: true,
      render: row => <StatusCell node={row} onRetire={setRetiring} />,
    },
    {
      title: t('devices.downFor'),
      sortBy: 'downSince',
      inverted: true,
      render: row => row.downSince && <Age since={row.downSince} />,
    },
    {
      title: t('columns.type'),
      sortBy: 'type',
      render: row => t(`nodes.${row.type}`),
    },
    {
      title: t('columns.version'),
      sortBy: 'version',
      wraps: true,
      render: row => <NodeVersion node={row} />,
    },
    {
      title: t('nodes.labels'),
      wraps: true,
      render: row => <LabelsCell node={row} />,
    },
  ];
  return (
    <>
      <PagedTable
        label={t('devices.title')}
        columns={columns}
        rows={rows}
        keyOf={row => `${row.cluster}/${row.name}`}
      />
      {retiring && (
        <RetireDialog
          clusterName={retiring.cluster}
          node={retiring.name}
          isMissing
          onClose={() => setRetiring(undefined)}
        />
      )}
    </>
  );
}
