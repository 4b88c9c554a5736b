import { useApi } from '@backstage/core-plugin-api';
import type { NodeRow } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { ReactNode } from 'react';
import { edgeClusterApiRef } from '../../api/edgeClusterApiRef';
import { useTranslation } from '../../translation';
import { Age } from '../../components/common/Age';
import { Hint } from '../../components/common/Hint';
import { FailureNotice } from '../../components/common/Notice';
import { type Column, ResourceTable, RowButton } from '../../components/table';
import { StatusLabel } from '../../components/common/StatusLabel';
import { useRequest } from '../../hooks/useRequest';
import { formatBytes } from '../../utils/formatBytes';
import { NodeVersion } from './NodeVersion';
import {
  isUpgrading,
  UpgradeButton,
  type UpgradeChoice,
} from './UpgradeButton';
import { UpgradeProgress } from './UpgradeProgress';

export interface NodesTableProps {
  clusterName: string;
  isShared?: boolean;
  onOpen(node: string): void;
  /** The next three are absent for a user who may not join devices. */
  addButton?: ReactNode;
  onRetire?(node: string): void;
  onUpgrade?(choice: UpgradeChoice): void;
}

export function NodesTable(props: NodesTableProps): JSX.Element {
  const { clusterName, onOpen, addButton, onRetire, onUpgrade } = props;
  const { t } = useTranslation();
  const api = useApi(edgeClusterApiRef);
  const { busy, failure, send } = useRequest();
  const emptyHint = props.isShared
    ? 'nodes.sharedNotice.starting'
    : 'nodes.empty.readOnlyHint';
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
      render: row => (
        <>
          <NodeVersion node={row} />
          {row.upgrade && <UpgradeProgress upgrade={row.upgrade} />}
        </>
      ),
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
      render: ({ osImage, architecture, cpu, memory }) => (
        <>
          {[osImage, architecture].filter(Boolean).join(', ') || '–'}
          {cpu && memory ? (
            <Hint>
              {t('nodes.size', {
                cpu: String(cpu),
                memory: formatBytes(memory),
              })}
            </Hint>
          ) : null}
        </>
      ),
    },
    {
      title: t('columns.lastSeen'),
      sortBy: 'lastSeenAt',
      inverted: true,
      render: row => row.lastSeenAt && <Age since={row.lastSeenAt} />,
    },
  ];

  const deviceButtons = (row: NodeRow): ReactNode => {
    const { name, type, status } = row;
    return type === 'device' ? (
      <>
        {onUpgrade && <UpgradeButton node={row} onChoose={onUpgrade} />}
        {status.includes('SchedulingDisabled') && !isUpgrading(row) && (
          <RowButton
            aria-label={t('uncordon.actionOn', { node: name })}
            disabled={busy}
            onClick={() => send(() => api.uncordonNode(clusterName, name))}
          >
            {t('uncordon.action')}
          </RowButton>
        )}
        <RowButton
          aria-label={t('retire.actionOn', { node: name })}
          onClick={() => onRetire?.(name)}
        >
          {t('retire.action')}
        </RowButton>
      </>
    ) : undefined;
  };

  return (
    <>
      <FailureNotice of={failure} text={t('uncordon.failed')} />
      <ResourceTable<NodeRow>
        clusterName={clusterName}
        resource="nodes"
        onOpen={row => onOpen(row.name)}
        list={(_, query, options) => api.listNodes(clusterName, query, options)}
        columns={columns}
        emptyHint={addButton ? undefined : t(emptyHint)}
        action={addButton}
        rowAction={onRetire && deviceButtons}
      />
    </>
  );
}
