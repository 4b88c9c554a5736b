import { useApi } from '@backstage/core-plugin-api';
import { Button } from '@backstage/ui';
import { edgeClusterApiRef } from '../../api/edgeClusterApiRef';
import { ActionButton } from '../common/ActionButton';
import { Modal } from '../common/Modal';
import { FailureNotice } from '../common/Notice';
import { useRequest } from '../../hooks/useRequest';
import { useTranslation } from '../../translation';

/** Waking loses nothing, so it takes one click. Only a refusal opens a dialog. */
export function WakeButton(props: { clusterName: string }): JSX.Element {
  const { clusterName: name } = props;
  const { t } = useTranslation();
  const api = useApi(edgeClusterApiRef);
  const { busy, failure, send, forgetFailure } = useRequest();
  return (
    <>
      <Button
        isDisabled={busy}
        onPress={() => send(() => api.updateCluster(name, { sleeping: false }))}
      >
        {t('controls.wake.action')}
      </Button>
      {failure && (
        <Modal
          title={t('controls.wake.title', { name })}
          onClose={forgetFailure}
          actions={
            <ActionButton onClick={forgetFailure}>
              {t('dialog.close')}
            </ActionButton>
          }
        >
          <FailureNotice of={failure} text={t('controls.failed')} />
        </Modal>
      )}
    </>
  );
}
