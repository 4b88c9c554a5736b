import { Link } from '@backstage/core-components';
import { useApi } from '@backstage/core-plugin-api';
import { EntityInfoCard } from '@backstage/plugin-catalog-react';
import type {
  Cluster,
  DeletedCluster,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { useState } from 'react';
import { edgeClusterApiRef } from '../../api/edgeClusterApiRef';
import { isDenied, toFailure } from '../../api/Failure';
import { usePagedRows } from '../../hooks/usePagedRows';
import { useRequest } from '../../hooks/useRequest';
import { useTranslation } from '../../translation';
import { Hint } from '../../components/common/Hint';
import { FailureNotice } from '../../components/common/Notice';
import { PagedTable, RowButton, type Column } from '../../components/table';
import { StaleNotice } from '../../components/states/StaleNotice';
import { formatShortTime } from '../../utils/formatTime';
import { fleetSignals } from '../clusters/fleet/fleetSignals';
import { useTemplateUrl } from '../clusters/form/useTemplateUrl';
import { RenameDialog } from './RenameDialog';
import { StartedDialog } from './StartedDialog';

/** The deleted clusters that a backup can bring back. Without any there is no card. */
export function DeletedClusters(): JSX.Element {
  const { t } = useTranslation();
  const api = useApi(edgeClusterApiRef);
  const rows = usePagedRows<DeletedCluster>(
    ['deletedClusters'],
    (_, query, options) => api.listDeletedClusters(query, options),
    { signals: fleetSignals },
  );
  const restoreUrl = useTemplateUrl()?.('edge-cluster-restore');
  const { busy, failure, send } = useRequest();
  const [conflict, setConflict] = useState<{
    row: DeletedCluster;
    message: string;
    losesDevices: boolean;
  }>();
  const [started, setStarted] = useState<Cluster>();

  async function recover(
    row: DeletedCluster,
    name: string,
    accepted?: { acceptLoss: boolean },
  ): Promise<void> {
    const fromBackup = { id: row.backupId, keepIdentity: true };
    setStarted(
      await api.createCluster({ name, owner: row.owner, fromBackup }, accepted),
    );
  }

  async function recoverOrAsk(row: DeletedCluster): Promise<void> {
    try {
      await recover(row, row.name);
    } catch (error) {
      const { kind, message, losses } = toFailure(error);
      // The usual conflict is a name that has been taken since.
      if (kind !== 'conflict') {
        throw error;
      }
      setConflict({
        row,
        message: losses?.[0].message ?? message,
        losesDevices: Boolean(losses),
      });
    }
  }

  const columns: Column<DeletedCluster>[] = [
    {
      title: t('columns.name'),
      wraps: true,
      render: row => (
        <span style={{ overflowWrap: 'anywhere' }}>{row.name}</span>
      ),
    },
    { title: t('fleet.owner'), wraps: true, render: row => row.owner },
    { title: t('columns.version'), render: row => row.version },
    {
      title: t('overview.lastBackup'),
      render: row => formatShortTime(row.backedUpAt),
    },
    {
      title: t('fleet.deleted.keptUntil'),
      render: row => row.expiresAt && formatShortTime(row.expiresAt),
    },
    {
      title: t('columns.actions'),
      actions: true,
      render: row => (
        <RowButton
          aria-label={t('fleet.deleted.one', { name: row.name })}
          disabled={busy}
          onClick={() => send(() => recoverOrAsk(row))}
        >
          {t('fleet.deleted.action')}
        </RowButton>
      ),
    },
  ];
  const { value: page, failure: listFailure } = rows.page;
  return (
    <>
      {!page && !isDenied(listFailure) && (
        <FailureNotice
          of={listFailure}
          tone="warning"
          text={t('fleet.deleted.notListed')}
        />
      )}
      {page && page.totalItems > 0 && (
        <EntityInfoCard title={t('fleet.deleted.title')}>
          <Hint paragraph>
            {t('fleet.deleted.hint')}{' '}
            {restoreUrl && (
              <Link to={restoreUrl} underline="always">
                {t('fleet.deleted.older')}
              </Link>
            )}
          </Hint>
          <StaleNotice of={rows.page} />
          <FailureNotice of={failure} text={t('fleet.deleted.failed')} />
          <PagedTable
            label={t('fleet.deleted.title')}
            columns={columns}
            rows={rows}
            keyOf={row => row.id}
          />
        </EntityInfoCard>
      )}
      {conflict && (
        <RenameDialog
          formerName={conflict.row.name}
          conflict={conflict.message}
          isNameFree={conflict.losesDevices}
          recover={(name, accepted) => recover(conflict.row, name, accepted)}
          onClose={() => setConflict(undefined)}
        />
      )}
      {started && (
        <StartedDialog
          title={t('fleet.deleted.started', { name: started.name })}
          cluster={started}
          onClose={() => setStarted(undefined)}
        />
      )}
    </>
  );
}
