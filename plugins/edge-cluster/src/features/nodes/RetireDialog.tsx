import { useApi } from '@backstage/core-plugin-api';
import type {
  RetiredNode,
  RetireOptions,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import Typography from '@material-ui/core/Typography';
import { useState } from 'react';
import { edgeClusterApiRef } from '../../api/edgeClusterApiRef';
import { useRequest } from '../../hooks/useRequest';
import { useTranslation } from '../../translation';
import { ActionButton } from '../../components/common/ActionButton';
import { DoneDialog } from '../../components/common/DoneDialog';
import { Hint } from '../../components/common/Hint';
import { Modal } from '../../components/common/Modal';
import { FailureNotice, Notice } from '../../components/common/Notice';

export function RetireDialog(props: {
  clusterName: string;
  node: string;
  /** The device has no Node, so only force retires it. */
  isMissing?: boolean;
  onClose(): void;
}): JSX.Element {
  const { clusterName, node, isMissing, onClose } = props;
  const { t } = useTranslation();
  const api = useApi(edgeClusterApiRef);
  const { busy, failure, send } = useRequest();
  const [retired, setRetired] = useState<RetiredNode>();

  const retire = (query?: RetireOptions): Promise<void> =>
    send(async () => {
      const answer = await api.retireNode(clusterName, node, query);
      const { pending, revokedTokens, abandonedPods } = answer;
      if (pending || revokedTokens.length > 0 || abandonedPods.length > 0) {
        setRetired(answer);
      } else {
        onClose();
      }
    });

  if (retired) {
    const { pending, revokedTokens, abandonedPods } = retired;
    return (
      <DoneDialog
        title={t(pending ? 'retire.accepted' : 'retire.retired', { node })}
        onClose={onClose}
      >
        {pending && <Notice tone="busy" text={t('retire.pending')} />}
        {revokedTokens.length > 0 && (
          <Notice
            tone="neutral"
            text={t('retire.revokedTokens')}
            detail={revokedTokens.join(', ')}
          />
        )}
        {abandonedPods.length > 0 && (
          <Notice
            tone="warning"
            text={t('retire.abandoned')}
            detail={abandonedPods.join(', ')}
          />
        )}
      </DoneDialog>
    );
  }
  // Here a conflict means that a disruption budget holds pods.
  const isHeld = failure?.kind === 'conflict';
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
            onClick={() => retire({ force: isMissing })}
          >
            {t(failure ? 'retire.again' : 'retire.action')}
          </ActionButton>
        </>
      }
    >
      <Typography variant="body2" paragraph>
        {t('retire.description')}
      </Typography>
      <Typography variant="body2" paragraph>
        {t('retire.restart')}
      </Typography>
      {busy && <Notice tone="busy" text={t('retire.working')} />}
      <FailureNotice of={failure} text={t('retire.failed')} />
      {isHeld && <Hint>{t('retire.forceHint')}</Hint>}
    </Modal>
  );
}
