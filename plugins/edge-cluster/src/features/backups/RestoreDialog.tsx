import { useApi } from '@backstage/core-plugin-api';
import type { Cluster } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { useState } from 'react';
import { edgeClusterApiRef } from '../../api/edgeClusterApiRef';
import type { Loader } from '../../hooks/usePolled';
import { useTranslation } from '../../translation';
import { formatTime } from '../../utils/formatTime';
import { CheckField } from '../../components/common/CheckField';
import { FormDialog } from '../../components/common/FormDialog';
import { SafetyBackupNotice } from './SafetyBackupNotice';
import type { BackupDialogProps } from './types';

export function RestoreDialog(props: BackupDialogProps): JSX.Element {
  const { cluster, backup, onClose } = props;
  const { name, storage } = cluster;
  const { t } = useTranslation();
  const api = useApi(edgeClusterApiRef);
  const backupId = backup.id;
  const [skipBackup, setSkipBackup] = useState(false);
  // This asks only about the safety backup. The dialog shows any losses when it is submitted.
  const dryRun: Loader<Cluster> = (_, { signal }) =>
    api.restoreCluster(
      name,
      { backupId },
      { skipBackup, acceptLoss: true, dryRun: true, signal },
    );
  return (
    <FormDialog
      title={t('backups.restore.title', { name })}
      description={t('backups.restore.description', {
        time: formatTime(backup.createdAt),
      })}
      action={t('backups.restore.action')}
      obstacle={storage.ephemeral ? t('backups.restore.ephemeral') : undefined}
      danger={{ clusterName: name, loss: t('backups.restore.loss') }}
      submit={options =>
        api.restoreCluster(name, { backupId }, { ...options, skipBackup })
      }
      onClose={onClose}
    >
      <SafetyBackupNotice
        request={['restore', name, backupId, skipBackup]}
        dryRun={dryRun}
      />
      <CheckField
        label={t('backups.restore.skipBackup')}
        checked={skipBackup}
        onChange={setSkipBackup}
      />
    </FormDialog>
  );
}
