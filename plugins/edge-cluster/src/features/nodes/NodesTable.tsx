import { useApi } from '@backstage/core-plugin-api';
import { useTranslationRef } from '@backstage/core-plugin-api/alpha';
import type { NodeRow } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { useCallback, type ReactNode } from 'react';
import { edgeClusterApiRef } from '../../api/edgeClusterApiRef';
import type { RowLoader } from '../../hooks/usePagedRows';
import { edgeClusterTranslationRef } from '../../translation';
import { ActionButton } from '../../components/common/ActionButton';
import { Age } from '../../components/common/Age';
import { ResourceTable, type Column } from '../../components/table';
import { StatusLabel } from '../../components/common/StatusLabel';
import { NodeSystem } from './NodeSystem';
import { NodeVersion } from './NodeVersion';

export interface NodesTableProps {
  clusterName: string;
  revision: number;
  onOpen(node: string): void;
  /** This and `onRetire` are absent for a user who may not join devices. */
  addButton?: ReactNode;
  onRetire?(node: string): void;
}

export function NodesTable(props: NodesTableProps): JSX.Element {
  const { clusterName, revision, onOpen, addButton, onRetire } = props;
  const { t } = useTranslationRef(edgeClusterTranslationRef);
  const api = useApi(edgeClusterApiRef);
  const list = useCallback<RowLoader<NodeRow>>(
    (query, signal) => api.listNodes(clusterName, query, { signal }),
    [api, clusterName],
  );
  const columns: Column<NodeRow>[] = [
    {
      title: t('columns.status'),
      sortBy: 'status',
      render: row => (
        <StatusLabel tone={row.ready ? 'ok' : 'error'}>
          {row.status}
        </StatusLabel>
      ),
    },
    {
      title: t('columns.type'),
      sortBy: 'type',
      render: row => t(`nodes.${row.type}`),
    },
    {
      title: t('columns.roles'),
      render: row => row.roles.join(', ') || undefined,
    },
    {
      title: t('columns.version'),
      sortBy: 'version',
      wraps: true,
      render: row => <NodeVersion node={row} />,
    },
    {
      title: t('columns.internalIp'),
      sortBy: 'internalIp',
      render: row => row.internalIp,
    },
    {
      title: t('columns.system'),
      sortBy: 'osImage',
      wraps: true,
      render: row => <NodeSystem node={row} />,
    },
    {
      title: t('columns.lastSeen'),
      sortBy: 'lastSeenAt',
      inverted: true,
      render: row => row.lastSeenAt && <Age since={row.lastSeenAt} />,
    },
  ];
  return (
    <ResourceTable<NodeRow>
      clusterName={clusterName}
      resource="nodes"
      onOpen={row => onOpen(row.name)}
      list={list}
      columns={columns}
      revision={revision}
      emptyHint={addButton ? undefined : t('nodes.empty.readOnlyHint')}
      action={addButton}
      rowAction={
        onRetire &&
        (({ name, type }) =>
          type === 'device' ? (
            <ActionButton
              size="small"
              color="primary"
              aria-label={t('retire.actionOn', { node: name })}
              onClick={() => onRetire(name)}
            >
              {t('retire.action')}
            </ActionButton>
          ) : undefined)
      }
    />
  );
}
