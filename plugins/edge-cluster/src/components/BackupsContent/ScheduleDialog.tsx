import { useApi } from '@backstage/core-plugin-api';
import { useTranslationRef } from '@backstage/core-plugin-api/alpha';
import { DEFAULT_BACKUPS_KEPT } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { useState } from 'react';
import { edgeClusterApiRef } from '../../api/edgeClusterApiRef';
import { edgeClusterTranslationRef } from '../../translation';
import { CheckField } from '../common/CheckField';
import { Field } from '../common/Field';
import { FormDialog } from '../controls/FormDialog';
import type { ControlProps } from '../controls/types';

export function ScheduleDialog(props: ControlProps): JSX.Element {
  const { name, backup = {} } = props.cluster;
  const { t } = useTranslationRef(edgeClusterTranslationRef);
  const api = useApi(edgeClusterApiRef);
  const [schedule, setSchedule] = useState(backup.schedule ?? '');
  const [keep, setKeep] = useState(String(backup.keep ?? ''));
  const [beforeUpgrade, setBeforeUpgrade] = useState(
    backup.beforeUpgrade ?? true,
  );
  // Null resets a field to its default.
  const policy = {
    schedule: schedule.trim() || null,
    keep: keep ? Number(keep) : null,
    beforeUpgrade: beforeUpgrade ? null : false,
  };
  return (
    <FormDialog
      title={t('backups.schedule.title', { name })}
      action={t('controls.save')}
      submit={() => api.updateCluster(name, { backup: policy })}
      onClose={props.onClose}
    >
      <Field
        label={t('backups.schedule.cron')}
        hint={t('backups.schedule.cronHint')}
        value={schedule}
        onChange={setSchedule}
      />
      <Field
        label={t('backups.schedule.keep')}
        hint={t('backups.schedule.keepHint')}
        input={{
          type: 'number',
          min: 1,
          placeholder: String(DEFAULT_BACKUPS_KEPT),
        }}
        value={keep}
        onChange={setKeep}
      />
      <CheckField
        label={t('backups.schedule.beforeUpgrade')}
        checked={beforeUpgrade}
        onChange={setBeforeUpgrade}
      />
    </FormDialog>
  );
}
