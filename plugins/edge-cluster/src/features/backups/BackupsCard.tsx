import { useApi } from '@backstage/core-plugin-api';
import { EntityInfoCard } from '@backstage/plugin-catalog-react';
import type {
  Backup,
  Cluster,
  ClusterPermissions,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { makeStyles } from '@material-ui/core/styles';
import { useState } from 'react';
import { edgeClusterApiRef } from '../../api/edgeClusterApiRef';
import { useCluster } from '../../hooks/useCluster';
import { usePagedRows } from '../../hooks/usePagedRows';
import { useRequest } from '../../hooks/useRequest';
import { clusterSignals } from '../../hooks/useSignals';
import { useTranslation } from '../../translation';
import { ActionButton } from '../../components/common/ActionButton';
import { Notice } from '../../components/common/Notice';
import { OperationNotice } from '../../components/common/OperationNotice';
import { phaseTone } from '../../components/common/tones';
import { WakeButton } from '../clusters/controls/WakeButton';
import { SearchFilter } from '../../components/table/SearchFilter';
import { StaleNotice } from '../../components/states/StaleNotice';
import { BackupTable } from './BackupTable';
import { CloneDialog } from './CloneDialog';
import { DeleteBackupDialog } from './DeleteBackupDialog';
import { RestoreDialog } from './RestoreDialog';
import { Schedule } from './Schedule';
import type { BackupAction } from './types';

const DIALOGS = {
  restore: RestoreDialog,
  clone: CloneDialog,
  delete: DeleteBackupDialog,
};

const useStyles = makeStyles(theme => ({
  header: { display: 'flex', gap: theme.spacing(1.5) },
}));

function actionsOf(permissions: ClusterPermissions): BackupAction[] {
  const { restore, clone, deleteBackup } = permissions;
  const allowed = { restore, clone, delete: deleteBackup };
  return (['restore', 'clone', 'delete'] as const).filter(one => allowed[one]);
}

/** Whether a backup or a restore can start. That takes no working API. */
function isIdle({ sleeping, status }: Cluster): boolean {
  return (
    !sleeping &&
    status.apiFirstUpAt !== undefined &&
    status.phase !== 'Deleting' &&
    status.operation?.phase !== 'Running'
  );
}

function ClusterNotices({ cluster }: { cluster: Cluster }): JSX.Element {
  const { t } = useTranslation();
  const { phase, message, operation } = cluster.status;
  const isNews = !cluster.sleeping && message && message !== operation?.message;
  return (
    <>
      {cluster.sleeping && <Notice tone="neutral" text={t('backups.asleep')} />}
      {isNews && (
        <Notice
          tone={phaseTone(phase)}
          text={t('states.notReady', { phase })}
          detail={message}
        />
      )}
      {operation && <OperationNotice operation={operation} />}
    </>
  );
}

export function BackupsCard(props: {
  clusterName: string;
  permissions: ClusterPermissions;
}): JSX.Element {
  const { clusterName, permissions } = props;
  const { t } = useTranslation();
  const api = useApi(edgeClusterApiRef);
  const classes = useStyles();
  const polled = useCluster();
  const cluster = polled.value;
  const rows = usePagedRows<Backup>(
    ['backups', clusterName],
    (_, query, options) =>
      api.listBackups({ ...query, cluster: clusterName }, options),
    { signals: clusterSignals(clusterName, 'cluster') },
  );
  const taking = useRequest();
  const [open, setOpen] = useState<{
    action: BackupAction;
    backup: Backup;
    cluster: Cluster;
  }>();
  const Dialog = open && DIALOGS[open.action];
  const canStart = cluster !== undefined && isIdle(cluster);

  const take = (): Promise<void> =>
    taking.send(() => api.createBackup(clusterName));

  function close(): void {
    setOpen(undefined);
    rows.page.refresh();
  }

  const header = (
    <div className={classes.header}>
      <SearchFilter rows={rows} />
      {cluster?.sleeping && permissions.update && (
        <WakeButton clusterName={clusterName} />
      )}
      {permissions.backup && (
        <ActionButton
          variant="contained"
          color="primary"
          disabled={taking.busy || !canStart}
          onClick={take}
        >
          {t('backups.take')}
        </ActionButton>
      )}
    </div>
  );
  return (
    <EntityInfoCard title={t('backups.title')} headerActions={header}>
      <StaleNotice of={rows.page.failure ? rows.page : polled} />
      {cluster ? (
        <>
          <ClusterNotices cluster={cluster} />
          <Schedule cluster={cluster} editable={permissions.update} />
        </>
      ) : (
        polled.failure && (
          <Notice
            tone="warning"
            text={t('backups.noCluster')}
            detail={polled.failure.message}
          />
        )
      )}
      {taking.failure && (
        <Notice
          tone="error"
          text={t('backups.notTaken')}
          detail={taking.failure.message}
        />
      )}
      <BackupTable
        rows={rows}
        actions={cluster ? actionsOf(permissions) : []}
        canRestore={canStart}
        onAction={(action, backup) =>
          setOpen(cluster && { action, backup, cluster })
        }
      />
      {Dialog && (
        <Dialog cluster={open.cluster} backup={open.backup} onClose={close} />
      )}
    </EntityInfoCard>
  );
}
