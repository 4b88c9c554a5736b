import { Flex } from '@backstage/ui';
import type { IssuedJoinToken } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import Typography from '@material-ui/core/Typography';
import { useState } from 'react';
import { ActionButton } from '../../components/common/ActionButton';
import { Commands } from '../../components/common/Commands';
import { useOptions } from '../../hooks/useOptions';
import { useTranslation } from '../../translation';
import { DoneDialog } from '../../components/common/DoneDialog';
import { Hint } from '../../components/common/Hint';
import { Notice } from '../../components/common/Notice';
import { formatTime } from '../../utils/formatTime';
import { saveFile } from '../../utils/saveFile';
import { PendingDialog } from '../../components/states/PendingDialog';
import { DeviceForm } from './DeviceForm';

export interface AddDeviceDialogProps {
  clusterName: string;
  onClose(): void;
}

export function AddDeviceDialog(props: AddDeviceDialogProps): JSX.Element {
  const { t } = useTranslation();
  const { value: options, failure } = useOptions();
  // This is the only copy of the command, so closing the dialog discards it.
  const [issued, setIssued] = useState<IssuedJoinToken>();
  const frame = { title: t('addDevice.title'), onClose: props.onClose };
  if (issued) {
    return (
      <DoneDialog {...frame}>
        {issued.warnings.map(warning => (
          <Notice key={warning} tone="warning" text={warning} />
        ))}
        <Flex direction="column" gap="2">
          <Typography variant="body2">{t('addDevice.run')}</Typography>
          <Commands
            text={issued.command}
            copyLabel={t('addDevice.copy')}
            scrollLabel={t('addDevice.command')}
          />
          <Typography variant="body2">
            {t('addDevice.cloudInit.use')}
          </Typography>
          <Commands
            text={issued.cloudInit}
            copyLabel={t('addDevice.cloudInit.copy')}
            scrollLabel={t('addDevice.cloudInit.name')}
          />
          <div>
            <ActionButton
              color="primary"
              onClick={() => saveFile('user-data', issued.cloudInit)}
            >
              {t('addDevice.cloudInit.download')}
            </ActionButton>
          </div>
          <Hint>
            {t(
              issued.requireApproval
                ? 'addDevice.expiresWithApproval'
                : 'addDevice.expires',
              { time: formatTime(issued.expiresAt) },
            )}
          </Hint>
        </Flex>
      </DoneDialog>
    );
  }
  return options ? (
    <DeviceForm {...props} limits={options.limits} onIssued={setIssued} />
  ) : (
    <PendingDialog {...frame} failure={failure} />
  );
}
