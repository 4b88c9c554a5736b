import { useApi } from '@backstage/core-plugin-api';
import { useTranslationRef } from '@backstage/core-plugin-api/alpha';
import type { Cluster } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { useCallback } from 'react';
import { edgeClusterApiRef } from '../../../api/edgeClusterApiRef';
import { useCluster } from '../../../hooks/useCluster';
import type { Loader } from '../../../hooks/usePolled';
import { edgeClusterTranslationRef } from '../../../translation';
import { FormDialog } from '../../../components/common/FormDialog';
import { SafetyBackupNotice } from '../../backups/SafetyBackupNotice';
import type { ControlProps } from './types';

export function DeleteDialog({ cluster, onClose }: ControlProps): JSX.Element {
  const { name, id } = cluster;
  const { t } = useTranslationRef(edgeClusterTranslationRef);
  const api = useApi(edgeClusterApiRef);
  const { deletionProtection } = useCluster().value ?? cluster;
  const dryRun = useCallback<Loader<Cluster>>(
    signal => api.deleteCluster(name, { id, dryRun: true, signal }),
    [api, name, id],
  );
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
      <SafetyBackupNotice dryRun={dryRun} />
    </FormDialog>
  );
}
