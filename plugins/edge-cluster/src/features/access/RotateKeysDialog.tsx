import { useApi } from '@backstage/core-plugin-api';
import { edgeClusterApiRef } from '../../api/edgeClusterApiRef';
import { FormDialog } from '../../components/common/FormDialog';
import { Hint } from '../../components/common/Hint';
import { useTranslation } from '../../translation';
import type { ControlProps } from '../clusters/controls/types';

export function RotateKeysDialog(props: ControlProps): JSX.Element {
  const { cluster, onClose } = props;
  const { name, sleeping, status } = cluster;
  const { t } = useTranslation();
  const api = useApi(edgeClusterApiRef);
  const obstacle =
    (sleeping && 'asleep') || (status.operation?.phase === 'Running' && 'busy');

  return (
    <FormDialog
      title={t('controls.rotate.title', { name })}
      description={t('controls.rotate.description')}
      action={t('controls.rotate.action')}
      obstacle={obstacle ? t(`controls.rotate.${obstacle}`) : undefined}
      danger={{ clusterName: name, loss: t('controls.rotate.loss') }}
      submit={accepted => api.rotateKeys(name, accepted)}
      onClose={onClose}
    >
      <Hint>{t('controls.rotate.hint')}</Hint>
    </FormDialog>
  );
}
