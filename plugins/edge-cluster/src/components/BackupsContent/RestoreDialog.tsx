import { useApi } from '@backstage/core-plugin-api';
import { useTranslationRef } from '@backstage/core-plugin-api/alpha';
import { edgeClusterApiRef } from '../../api/edgeClusterApiRef';
import { edgeClusterTranslationRef } from '../../translation';
import { formatTime } from '../../utils/formatTime';
import { FormDialog } from '../controls/FormDialog';
import type { BackupDialogProps } from './types';

export function RestoreDialog(props: BackupDialogProps): JSX.Element {
  const { cluster, backup, onClose } = props;
  const { name, storage } = cluster;
  const { t } = useTranslationRef(edgeClusterTranslationRef);
  const api = useApi(edgeClusterApiRef);
  return (
    <FormDialog
      title={t('backups.restore.title', { name })}
      description={t('backups.restore.description', {
        time: formatTime(backup.createdAt),
      })}
      action={t('backups.restore.action')}
      obstacle={storage.ephemeral ? t('backups.restore.ephemeral') : undefined}
      danger={{ clusterName: name, loss: t('backups.restore.loss') }}
      submit={() => api.restoreCluster(name, { backupId: backup.id })}
      onClose={onClose}
    />
  );
}
