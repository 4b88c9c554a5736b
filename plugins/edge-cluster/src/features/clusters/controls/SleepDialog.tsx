import { useTranslation } from '../../../translation';
import { UpdateDialog } from './UpdateDialog';
import type { ControlProps } from './types';

export function SleepDialog(props: ControlProps): JSX.Element {
  const { cluster } = props;
  const { name, storage, workers } = cluster;
  const { t } = useTranslation();
  return (
    <UpdateDialog
      title={t('controls.sleep.title', { name })}
      description={t(
        `controls.sleep.${workers.shared ? 'shared' : 'description'}`,
      )}
      action={t('controls.sleep.action')}
      obstacle={storage.ephemeral ? t('controls.sleep.ephemeral') : undefined}
      control={props}
      patch={{ sleeping: true }}
    />
  );
}
