import { useApi } from '@backstage/core-plugin-api';
import { useState } from 'react';
import { edgeClusterApiRef } from '../../../api/edgeClusterApiRef';
import { useTranslation } from '../../../translation';
import { DoneDialog } from '../../../components/common/DoneDialog';
import { FormDialog } from '../../../components/common/FormDialog';
import { Notice } from '../../../components/common/Notice';

export function RevokeAllDialog(props: {
  clusterName: string;
  onClose(): void;
}): JSX.Element {
  const { clusterName, onClose } = props;
  const { t } = useTranslation();
  const api = useApi(edgeClusterApiRef);
  const [pending, setPending] = useState(false);

  async function revoke(): Promise<void> {
    const revocation = await api.revokeAllKubeconfigs(clusterName);
    if (revocation.pending) {
      setPending(true);
    } else {
      onClose();
    }
  }

  if (pending) {
    return (
      <DoneDialog title={t('revokeAll.accepted')} onClose={onClose}>
        <Notice tone="busy" text={t('revokeAll.pending')} />
      </DoneDialog>
    );
  }

  return (
    <FormDialog
      title={t('revokeAll.title', { name: clusterName })}
      description={t('revokeAll.description')}
      action={t('revokeAll.action')}
      failedText={t('revokeAll.failed')}
      submit={revoke}
      staysOpen
      onClose={onClose}
    />
  );
}
