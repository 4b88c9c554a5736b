import { useApi } from '@backstage/core-plugin-api';
import { useTranslationRef } from '@backstage/core-plugin-api/alpha';
import type {
  IssuedJoinToken,
  JoinTokenRequest,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import Typography from '@material-ui/core/Typography';
import { useId, useState } from 'react';
import { edgeClusterApiRef } from '../../api/edgeClusterApiRef';
import { useOptions } from '../../hooks/useOptions';
import { useRequest } from '../../hooks/useRequest';
import { edgeClusterTranslationRef } from '../../translation';
import { ActionButton } from '../common/ActionButton';
import { Modal } from '../common/Modal';
import { Notice } from '../common/Notice';
import { obstacleOf } from '../states/Obstacle';
import { ObstacleView } from '../states/ObstacleView';
import { DeviceForm } from './DeviceForm';
import { JoinCommand } from './JoinCommand';

export interface AddDeviceDialogProps {
  clusterName: string;
  onClose(): void;
}

export function AddDeviceDialog(props: AddDeviceDialogProps): JSX.Element {
  const { clusterName, onClose } = props;
  const { t } = useTranslationRef(edgeClusterTranslationRef);
  const api = useApi(edgeClusterApiRef);
  const options = useOptions();
  const formId = useId();
  const { busy, failure, send } = useRequest();
  // The only copy of the command, which goes with the dialog.
  const [issued, setIssued] = useState<IssuedJoinToken>();

  const issue = (request: JoinTokenRequest): Promise<void> =>
    send(async () =>
      setIssued(await api.createJoinToken(clusterName, request)),
    );

  if (issued) {
    return (
      <Modal
        // A dialog of its own takes the focus, which the form's button had.
        key="command"
        title={t('addDevice.title')}
        onClose={onClose}
        actions={
          <ActionButton variant="contained" color="primary" onClick={onClose}>
            {t('dialog.done')}
          </ActionButton>
        }
      >
        <JoinCommand issued={issued} />
      </Modal>
    );
  }
  return (
    <Modal
      title={t('addDevice.title')}
      onClose={busy ? undefined : onClose}
      actions={
        <>
          <ActionButton disabled={busy} onClick={onClose}>
            {t('dialog.cancel')}
          </ActionButton>
          <ActionButton
            type="submit"
            form={formId}
            variant="contained"
            color="primary"
            disabled={busy || !options.value}
          >
            {t('addDevice.submit')}
          </ActionButton>
        </>
      }
    >
      <Typography variant="body2">
        {t('addDevice.description', { name: clusterName })}
      </Typography>
      {options.value ? (
        <DeviceForm
          id={formId}
          limits={options.value.limits}
          onSubmit={issue}
        />
      ) : (
        <ObstacleView {...obstacleOf(options.failure)} />
      )}
      {failure && (
        <Notice
          tone="error"
          text={t('addDevice.failed')}
          detail={failure.message}
        />
      )}
    </Modal>
  );
}
