import { useApi } from '@backstage/core-plugin-api';
import { useTranslationRef } from '@backstage/core-plugin-api/alpha';
import type { Cluster } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { edgeClusterApiRef } from '../../api/edgeClusterApiRef';
import { useCluster } from '../../hooks/useCluster';
import { edgeClusterTranslationRef } from '../../translation';
import { FormDialog } from './FormDialog';
import type { ControlProps } from './types';

/** Whether protection is all that keeps a cluster that has expired, or that was deleted on its host. */
function isOnlyKept({ expiresAt, status }: Cluster): boolean {
  return (
    status.phase === 'Deleting' ||
    Date.parse(expiresAt ?? '') <= Date.now() ||
    status.conditions.some(({ reason }) => reason === 'DeletionProtected')
  );
}

export function ProtectionDialog(props: ControlProps): JSX.Element {
  const { cluster, onClose } = props;
  const { name, deletionProtection: isOn } = cluster;
  const { t } = useTranslationRef(edgeClusterTranslationRef);
  const api = useApi(edgeClusterApiRef);
  const live = useCluster().value ?? cluster;
  const turn = isOn ? 'off' : 'on';
  return (
    <FormDialog
      title={t('controls.protection.title', { name })}
      description={t(`controls.protection.${turn}.description`)}
      action={t(`controls.protection.${turn}.action`)}
      danger={
        isOn && isOnlyKept(live)
          ? { clusterName: name, loss: t('controls.protection.loss') }
          : undefined
      }
      submit={() => api.updateCluster(name, { deletionProtection: !isOn })}
      onClose={onClose}
    />
  );
}
