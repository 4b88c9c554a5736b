import { useTranslation } from '../../../translation';
import { UpdateDialog } from './UpdateDialog';
import type { ControlProps } from './types';

export function ProtectionDialog(props: ControlProps): JSX.Element {
  const { name, deletionProtection: isOn } = props.cluster;
  const { t } = useTranslation();
  const turn = isOn ? 'off' : 'on';
  return (
    <UpdateDialog
      title={t('controls.protection.title', { name })}
      description={t(`controls.protection.${turn}.description`)}
      action={t(`controls.protection.${turn}.action`)}
      control={props}
      patch={{ deletionProtection: !isOn }}
    />
  );
}
