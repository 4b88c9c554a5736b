import { useApi } from '@backstage/core-plugin-api';
import { edgeClusterApiRef } from '../../api/edgeClusterApiRef';
import { useTranslation } from '../../translation';
import { FormDialog } from '../../components/common/FormDialog';
import type { ControlProps } from '../clusters/controls/types';

/** Unblocks a deletion whose last backup keeps failing. */
export function SkipBackupDialog(props: ControlProps): JSX.Element {
  const { name, id } = props.cluster;
  const { t } = useTranslation();
  const api = useApi(edgeClusterApiRef);
  return (
    <FormDialog
      title={t('controls.skipBackup.title', { name })}
      description={t('controls.skipBackup.description')}
      action={t('controls.skipBackup.action')}
      danger={{ clusterName: name, loss: t('controls.skipBackup.loss') }}
      submit={options =>
        api.deleteCluster(name, { ...options, id, skipBackup: true })
      }
      onClose={props.onClose}
    />
  );
}
