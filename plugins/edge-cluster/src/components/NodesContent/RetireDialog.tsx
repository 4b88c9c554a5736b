import { useApi } from '@backstage/core-plugin-api';
import { useTranslationRef } from '@backstage/core-plugin-api/alpha';
import type { RetireOptions } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import Typography from '@material-ui/core/Typography';
import { useState } from 'react';
import { edgeClusterApiRef } from '../../api/edgeClusterApiRef';
import { useRequest } from '../../hooks/useRequest';
import { edgeClusterTranslationRef } from '../../translation';
import { ActionButton } from '../common/ActionButton';
import { Modal } from '../common/Modal';
import { Notice } from '../common/Notice';

export interface RetireDialogProps {
  clusterName: string;
  node: string;
  onClose(): void;
}

export function RetireDialog(props: RetireDialogProps): JSX.Element {
  const { clusterName, node, onClose } = props;
  const { t } = useTranslationRef(edgeClusterTranslationRef);
  const api = useApi(edgeClusterApiRef);
  const { busy, failure, send } = useRequest();
  const [abandoned, setAbandoned] = useState<string[]>();

  const retire = (query?: RetireOptions): Promise<void> =>
    send(async () => {
      const { abandonedPods } = await api.retireNode(clusterName, node, query);
      if (abandonedPods.length > 0) {
        setAbandoned(abandonedPods);
      } else {
        onClose();
      }
    });

  if (abandoned) {
    return (
      <Modal
        key="retired"
        title={t('retire.retired', { node })}
        onClose={onClose}
        actions={
          <ActionButton variant="contained" color="primary" onClick={onClose}>
            {t('dialog.done')}
          </ActionButton>
        }
      >
        <Notice
          tone="warning"
          text={t('retire.abandoned')}
          detail={abandoned.join(', ')}
        />
      </Modal>
    );
  }
  // A 409, which here means that a disruption budget holds pods.
  const isHeld = failure?.kind === 'apiDown';
  return (
    <Modal
      title={t('retire.title', { node })}
      onClose={busy ? undefined : onClose}
      actions={
        <>
          <ActionButton disabled={busy} onClick={onClose}>
            {t('dialog.cancel')}
          </ActionButton>
          {isHeld && (
            <ActionButton
              variant="outlined"
              color="primary"
              onClick={() => retire({ force: true })}
            >
              {t('retire.force')}
            </ActionButton>
          )}
          <ActionButton
            variant="contained"
            color="primary"
            disabled={busy}
            onClick={() => retire()}
          >
            {t(failure ? 'retire.again' : 'retire.action')}
          </ActionButton>
        </>
      }
    >
      <Typography variant="body2" paragraph>
        {t('retire.description')}
      </Typography>
      {busy && <Notice tone="busy" text={t('retire.working')} />}
      {failure && (
        <Notice
          tone="error"
          text={t('retire.failed')}
          detail={failure.message}
        />
      )}
      {isHeld && (
        <Typography variant="body2" color="textSecondary">
          {t('retire.forceHint')}
        </Typography>
      )}
    </Modal>
  );
}
