import { useApi } from '@backstage/core-plugin-api';
import { useTranslationRef } from '@backstage/core-plugin-api/alpha';
import { edgeClusterApiRef } from '../../api/edgeClusterApiRef';
import { edgeClusterTranslationRef } from '../../translation';
import { FormDialog } from './FormDialog';
import type { ControlProps } from './types';

export function SleepDialog({ cluster, onClose }: ControlProps): JSX.Element {
  const { name, storage } = cluster;
  const { t } = useTranslationRef(edgeClusterTranslationRef);
  const api = useApi(edgeClusterApiRef);
  return (
    <FormDialog
      title={t('controls.sleep.title', { name })}
      description={t('controls.sleep.description')}
      action={t('controls.sleep.action')}
      obstacle={storage.ephemeral ? t('controls.sleep.ephemeral') : undefined}
      submit={() => api.updateCluster(name, { sleeping: true })}
      onClose={onClose}
    />
  );
}
