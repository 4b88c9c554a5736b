import {
  DEFAULT_BACKUPS_KEPT,
  NO_SCHEDULE,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { useState } from 'react';
import { useTranslation } from '../../translation';
import { scheduleOf } from './scheduleOf';
import { CheckField } from '../../components/common/CheckField';
import { Field } from '../../components/common/Field';
import { UpdateDialog } from '../clusters/controls/UpdateDialog';
import type { ControlProps } from '../clusters/controls/types';
import { useFieldErrors } from '../clusters/controls/useFieldErrors';

const KINDS = ['daily', 'own', 'never'] as const;

export function ScheduleDialog(props: ControlProps): JSX.Element {
  const { name, backup = {}, storage } = props.cluster;
  const { t } = useTranslation();
  const [kind, setKind] = useState<string>(scheduleOf(props.cluster));
  const [cron, setCron] = useState(kind === 'own' ? backup.schedule ?? '' : '');
  const [keep, setKeep] = useState(String(backup.keep ?? ''));
  const [beforeUpgrade, setBeforeUpgrade] = useState(
    backup.beforeUpgrade ?? true,
  );
  const chosen = kind === 'own' ? cron.trim() : NO_SCHEDULE;
  // Null resets a field to its default.
  const policy = {
    schedule: kind === 'daily' ? null : chosen,
    keep: keep ? Number(keep) : null,
    beforeUpgrade: beforeUpgrade ? null : false,
  };
  const errors = useFieldErrors(
    policy,
    kind === 'own' ? ['backup.schedule', 'backup.keep'] : ['backup.keep'],
  );
  return (
    <UpdateDialog
      title={t('backups.schedule.title', { name })}
      action={t('controls.save')}
      incomplete={!chosen}
      errors={errors}
      control={props}
      patch={{ backup: policy }}
    >
      <Field label={t('backups.schedule.kind')} value={kind} onChange={setKind}>
        {KINDS.map(one => (
          <option
            key={one}
            value={one}
            disabled={one === 'daily' && storage.ephemeral}
          >
            {t(`backups.schedule.kinds.${one}`)}
          </option>
        ))}
      </Field>
      {kind === 'own' && (
        <Field
          label={t('backups.schedule.cron')}
          hint={t('backups.schedule.cronHint')}
          problem={errors.at('backup.schedule')}
          value={cron}
          onChange={setCron}
        />
      )}
      <Field
        label={t('backups.schedule.keep')}
        hint={t('backups.schedule.keepHint')}
        input={{
          type: 'number',
          min: 1,
          placeholder: String(DEFAULT_BACKUPS_KEPT),
        }}
        problem={errors.at('backup.keep')}
        value={keep}
        onChange={setKeep}
      />
      <CheckField
        label={t('backups.schedule.beforeUpgrade')}
        checked={beforeUpgrade}
        onChange={setBeforeUpgrade}
      />
    </UpdateDialog>
  );
}
