import { useApi } from '@backstage/core-plugin-api';
import { useTranslationRef } from '@backstage/core-plugin-api/alpha';
import Typography from '@material-ui/core/Typography';
import { useState } from 'react';
import { edgeClusterApiRef } from '../../../api/edgeClusterApiRef';
import { useRequest } from '../../../hooks/useRequest';
import { edgeClusterTranslationRef } from '../../../translation';
import { ActionButton } from '../../../components/common/ActionButton';
import { DoneDialog } from '../../../components/common/DoneDialog';
import { Modal } from '../../../components/common/Modal';
import { Notice } from '../../../components/common/Notice';

export function RevokeAllDialog(props: {
  clusterName: string;
  onClose(): void;
}): JSX.Element {
  const { clusterName, onClose } = props;
  const { t } = useTranslationRef(edgeClusterTranslationRef);
  const api = useApi(edgeClusterApiRef);
  const { busy, failure, send } = useRequest();
  const [pending, setPending] = useState(false);

  const revoke = (): Promise<void> =>
    send(async () => {
      const revocation = await api.revokeAllKubeconfigs(clusterName);
      if (revocation.pending) {
        setPending(true);
      } else {
        onClose();
      }
    });

  if (pending) {
    return (
      <DoneDialog title={t('revokeAll.accepted')} onClose={onClose}>
        <Notice tone="busy" text={t('revokeAll.pending')} />
      </DoneDialog>
    );
  }

  return (
    <Modal
      title={t('revokeAll.title', { name: clusterName })}
      onClose={busy ? undefined : onClose}
      actions={
        <>
          <ActionButton disabled={busy} onClick={onClose}>
            {t('dialog.cancel')}
          </ActionButton>
          <ActionButton
            variant="contained"
            color="primary"
            disabled={busy}
            onClick={revoke}
          >
            {t('revokeAll.action')}
          </ActionButton>
        </>
      }
    >
      <Typography variant="body2" paragraph>
        {t('revokeAll.description')}
      </Typography>
      {failure && (
        <Notice
          tone="error"
          text={t('revokeAll.failed')}
          detail={failure.message}
        />
      )}
    </Modal>
  );
}
