import { useApi } from '@backstage/core-plugin-api';
import { EntityRefLink } from '@backstage/plugin-catalog-react';
import {
  dnsLabelSchema,
  type Cluster,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import Typography from '@material-ui/core/Typography';
import { useState } from 'react';
import { edgeClusterApiRef } from '../../api/edgeClusterApiRef';
import { useTranslation } from '../../translation';
import { formatTime } from '../../utils/formatTime';
import { CheckField } from '../../components/common/CheckField';
import { DoneDialog } from '../../components/common/DoneDialog';
import { Field } from '../../components/common/Field';
import { Notice } from '../../components/common/Notice';
import { FormDialog } from '../../components/common/FormDialog';
import type { BackupDialogProps } from './types';

function Started(props: { clone: Cluster; onClose(): void }): JSX.Element {
  const { name, entityRef } = props.clone;
  const { t } = useTranslation();
  return (
    <DoneDialog
      title={t('backups.clone.started', { name })}
      onClose={props.onClose}
    >
      <Typography variant="body2" paragraph>
        {t('backups.clone.startedHint')}
      </Typography>
      <EntityRefLink entityRef={entityRef}>
        {t('backups.clone.open', { name })}
      </EntityRefLink>
    </DoneDialog>
  );
}

export function CloneDialog(props: BackupDialogProps): JSX.Element {
  const { cluster, backup, onClose } = props;
  const { t } = useTranslation();
  const api = useApi(edgeClusterApiRef);
  const [name, setName] = useState('');
  const [owner, setOwner] = useState(cluster.owner);
  const [withWorkers, setWithWorkers] = useState(false);
  const [clone, setClone] = useState<Cluster>();
  if (clone) {
    return <Started clone={clone} onClose={onClose} />;
  }

  const isName = dnsLabelSchema.safeParse(name).success;
  const create = (): Promise<Cluster> =>
    api.createCluster({
      name,
      owner: owner.trim(),
      fromBackup: { id: backup.id },
      workers: withWorkers ? cluster.workers : undefined,
    });
  return (
    <FormDialog
      title={t('backups.clone.title', { name: cluster.name })}
      description={t('backups.clone.description', {
        time: formatTime(backup.createdAt),
      })}
      action={t('backups.clone.action')}
      incomplete={!isName || !owner.trim()}
      submit={() => create().then(setClone)}
      staysOpen
      onClose={onClose}
    >
      <Field
        label={t('backups.clone.name')}
        hint={t('backups.clone.nameHint')}
        problem={name && !isName ? t('backups.clone.nameHint') : undefined}
        value={name}
        onChange={setName}
      />
      <Field
        label={t('backups.clone.owner')}
        hint={t('backups.clone.ownerHint')}
        value={owner}
        onChange={setOwner}
      />
      <CheckField
        label={t('backups.clone.withWorkers', { name: cluster.name })}
        checked={withWorkers}
        onChange={setWithWorkers}
      />
      {withWorkers && (
        <Notice
          tone="warning"
          text={t('backups.clone.warning')}
          detail={t('backups.clone.warningDetail')}
        />
      )}
    </FormDialog>
  );
}
