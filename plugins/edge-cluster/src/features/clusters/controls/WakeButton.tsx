import { useApi } from '@backstage/core-plugin-api';
import type { ButtonProps } from '@material-ui/core/Button';
import { useState } from 'react';
import { edgeClusterApiRef } from '../../../api/edgeClusterApiRef';
import { useCluster } from '../../../hooks/useCluster';
import { useRequest } from '../../../hooks/useRequest';
import { useTranslation } from '../../../translation';
import { ActionButton } from '../../../components/common/ActionButton';
import { Modal } from '../../../components/common/Modal';
import { Notice } from '../../../components/common/Notice';

/** Waking loses nothing, so it takes one click. Only a refusal opens a dialog. */
export function WakeButton(props: {
  clusterName: string;
  size?: ButtonProps['size'];
}): JSX.Element {
  const { clusterName: name, size } = props;
  const { t } = useTranslation();
  const api = useApi(edgeClusterApiRef);
  const { refresh } = useCluster();
  const { busy, failure, send } = useRequest();
  const [dismissed, setDismissed] = useState(false);
  const dismiss = (): void => setDismissed(true);

  function wake(): void {
    setDismissed(false);
    send(() => api.updateCluster(name, { sleeping: false }).then(refresh));
  }

  return (
    <>
      <ActionButton
        variant="contained"
        color="primary"
        size={size}
        disabled={busy}
        onClick={wake}
      >
        {t('controls.wake.action')}
      </ActionButton>
      {failure && !dismissed && (
        <Modal
          title={t('controls.wake.title', { name })}
          onClose={dismiss}
          actions={
            <ActionButton onClick={dismiss}>{t('dialog.close')}</ActionButton>
          }
        >
          <Notice
            tone="error"
            text={t('controls.failed')}
            detail={failure.message}
          />
        </Modal>
      )}
    </>
  );
}
