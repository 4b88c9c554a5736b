import { useApi } from '@backstage/core-plugin-api';
import { EntityInfoCard } from '@backstage/plugin-catalog-react';
import { Button, Flex } from '@backstage/ui';
import type {
  Backup,
  Cluster,
  ClusterPermissions,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { useState } from 'react';
import { edgeClusterApiRef } from '../../api/edgeClusterApiRef';
import { useCluster } from '../../hooks/useCluster';
import { usePagedRows } from '../../hooks/usePagedRows';
import { useRequest } from '../../hooks/useRequest';
import { clusterSignals } from '../../hooks/useSignals';
import { useTranslation } from '../../translation';
import { FailureNotice, Notice } from '../../components/common/Notice';
import { OperationNotice } from './OperationNotice';
import { WakeButton } from '../../components/states/WakeButton';
import { SearchFilter } from '../../components/table/SearchFilter';
import { StaleNotice } from '../../components/states/StaleNotice';
import { statusTone } from '../../components/states/adviceFor';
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

function actionsOf(permissions: ClusterPermissions): BackupAction[] {
  const { restore, clone, deleteBackup } = permissions;
  const allowed = { restore, clone, delete: deleteBackup };
  return (['restore', 'clone', 'delete'] as const).filter(one => allowed[one]);
}

/** Whether a backup or a restore can start. Neither needs the cluster's API to be up. */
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
          tone={statusTone(cluster.status)}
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
  const polled = useCluster();
  const cluster = polled.value;
  const rows = usePagedRows<Backup>(
    ['backups', clusterName],
    (_, query, options) =>
      api.listBackups({ ...query, cluster: clusterName }, options),
    { signals: clusterSignals(clusterName, 'cluster'), sort: '-createdAt' },
  );
  const taking = useRequest();
  const [open, setOpen] = useState<{
    action: BackupAction;
    backup: Backup;
    cluster: Cluster;
  }>();
  const Dialog = open && DIALOGS[open.action];
  const canStart = cluster !== undefined && isIdle(cluster);

  const header = (
    <Flex align="center" gap="3">
      <SearchFilter rows={rows} />
      {cluster?.sleeping && permissions.update && (
        <WakeButton clusterName={clusterName} />
      )}
      {permissions.backup && (
        <Button
          isDisabled={taking.busy || !canStart}
          onPress={() => taking.send(() => api.createBackup(clusterName))}
        >
          {t('backups.take')}
        </Button>
      )}
    </Flex>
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
        <FailureNotice
          of={polled.failure}
          tone="warning"
          text={t('backups.noCluster')}
        />
      )}
      <FailureNotice of={taking.failure} text={t('backups.notTaken')} />
      <BackupTable
        rows={rows}
        actions={cluster ? actionsOf(permissions) : []}
        canRestore={canStart}
        onAction={(action, backup) =>
          setOpen(cluster && { action, backup, cluster })
        }
      />
      {Dialog && (
        <Dialog
          cluster={open.cluster}
          backup={open.backup}
          onClose={() => setOpen(undefined)}
        />
      )}
    </EntityInfoCard>
  );
}
