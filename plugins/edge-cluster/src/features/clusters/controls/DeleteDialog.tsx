import { Link } from '@backstage/core-components';
import { useApi } from '@backstage/core-plugin-api';
import type { Cluster } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { edgeClusterApiRef } from '../../../api/edgeClusterApiRef';
import { useCluster } from '../../../hooks/useCluster';
import type { Loader } from '../../../hooks/usePolled';
import { useTranslation } from '../../../translation';
import { FormDialog } from '../../../components/common/FormDialog';
import { SafetyBackupNotice } from '../../backups/SafetyBackupNotice';
import { useTemplateUrl } from '../form/useTemplateUrl';
import type { ControlProps } from './types';

export function DeleteDialog({ cluster, onClose }: ControlProps): JSX.Element {
  const { name, id } = cluster;
  const { t } = useTranslation();
  const api = useApi(edgeClusterApiRef);
  const restoreUrl = useTemplateUrl()?.('edge-cluster-restore', { name });
  const { deletionProtection } = useCluster().value ?? cluster;
  const dryRun: Loader<Cluster> = (_, { signal }) =>
    api.deleteCluster(name, { id, dryRun: true, signal });
  return (
    <FormDialog
      title={t('controls.delete.title', { name })}
      description={t('controls.delete.description')}
      action={t('controls.delete.action')}
      obstacle={deletionProtection ? t('controls.delete.protected') : undefined}
      danger={{ clusterName: name, loss: t('controls.delete.loss') }}
      // The id spares a new cluster that has taken the name meanwhile.
      submit={options => api.deleteCluster(name, { ...options, id })}
      onClose={onClose}
    >
      <SafetyBackupNotice request={['delete', name, id]} dryRun={dryRun} />
      {restoreUrl && (
        <Link to={restoreUrl} underline="always">
          {t('controls.delete.wayBack')}
        </Link>
      )}
    </FormDialog>
  );
}
