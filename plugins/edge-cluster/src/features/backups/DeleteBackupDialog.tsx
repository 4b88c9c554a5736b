import { useApi } from '@backstage/core-plugin-api';
import { edgeClusterApiRef } from '../../api/edgeClusterApiRef';
import { useTranslation } from '../../translation';
import { formatTime } from '../../utils/formatTime';
import { FormDialog } from '../../components/common/FormDialog';
import type { BackupDialogProps } from './types';

export function DeleteBackupDialog(props: BackupDialogProps): JSX.Element {
  const { cluster, backup, onClose } = props;
  const { t } = useTranslation();
  const api = useApi(edgeClusterApiRef);
  return (
    <FormDialog
      title={t('backups.delete.title', { name: cluster.name })}
      description={t('backups.delete.description', {
        id: backup.id,
        time: formatTime(backup.createdAt),
      })}
      action={t('backups.delete.action')}
      danger={{ clusterName: cluster.name, loss: t('backups.delete.loss') }}
      submit={() => api.deleteBackup(backup.id)}
      onClose={onClose}
    />
  );
}
