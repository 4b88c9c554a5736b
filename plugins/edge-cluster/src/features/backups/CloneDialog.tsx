import { useApi } from '@backstage/core-plugin-api';
import {
  dnsLabelSchema,
  type Cluster,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { useState } from 'react';
import { edgeClusterApiRef } from '../../api/edgeClusterApiRef';
import { useTranslation } from '../../translation';
import { formatTime } from '../../utils/formatTime';
import { CheckField } from '../../components/common/CheckField';
import { Field } from '../../components/common/Field';
import { Notice } from '../../components/common/Notice';
import { FormDialog } from '../../components/common/FormDialog';
import { useFieldErrors } from '../clusters/controls/useFieldErrors';
import { StartedDialog } from './StartedDialog';
import type { BackupDialogProps } from './types';

export function CloneDialog(props: BackupDialogProps): JSX.Element {
  const { cluster, backup, onClose } = props;
  const { t } = useTranslation();
  const api = useApi(edgeClusterApiRef);
  const [name, setName] = useState('');
  const [owner, setOwner] = useState(cluster.owner);
  const isShared = Boolean(cluster.workers.shared);
  // A backup fits only its own kind of nodes, so a clone of such a cluster must have them.
  const [withWorkers, setWithWorkers] = useState(isShared);
  const [clone, setClone] = useState<Cluster>();
  const request = {
    name,
    owner: owner.trim(),
    fromBackup: { id: backup.id },
    workers: withWorkers ? cluster.workers : undefined,
  };
  const errors = useFieldErrors(request, ['name', 'owner']);
  if (clone) {
    const title = t('backups.clone.started', { name });
    return <StartedDialog title={title} cluster={clone} onClose={onClose} />;
  }

  const warning = isShared ? 'sharedWarning' : 'warning';
  const isName = dnsLabelSchema.safeParse(name).success;
  return (
    <FormDialog
      title={t('backups.clone.title', { name: cluster.name })}
      description={t(
        `backups.clone.${isShared ? 'sharedDescription' : 'description'}`,
        {
          time: formatTime(backup.createdAt),
        },
      )}
      action={t('backups.clone.action')}
      incomplete={!isName || !owner.trim()}
      submit={() => api.createCluster(request).then(setClone, errors.claim)}
      staysOpen
      onClose={onClose}
    >
      <Field
        label={t('backups.clone.name')}
        hint={t('backups.clone.nameHint')}
        problem={
          name && !isName ? t('backups.clone.nameHint') : errors.at('name')
        }
        value={name}
        onChange={setName}
      />
      <Field
        label={t('backups.clone.owner')}
        hint={t('backups.clone.ownerHint')}
        problem={errors.at('owner')}
        value={owner}
        onChange={setOwner}
      />
      {!isShared && (
        <CheckField
          label={t('backups.clone.withWorkers', { name: cluster.name })}
          checked={withWorkers}
          onChange={setWithWorkers}
        />
      )}
      {withWorkers && (
        <Notice
          tone="warning"
          text={t(`backups.clone.${warning}`)}
          detail={t(`backups.clone.${warning}Detail`)}
        />
      )}
    </FormDialog>
  );
}
