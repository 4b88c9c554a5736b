import {
  parseDurationSeconds,
  type ClusterPatch,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { DateTime } from 'luxon';
import { useState } from 'react';
import { useTranslation } from '../../../translation';
import { formatTime } from '../../../utils/formatTime';
import { Field } from '../../../components/common/Field';
import { UpdateDialog } from './UpdateDialog';
import type { OptionsControlProps } from './types';

const MODES = ['after', 'at', 'never'] as const;

interface ExpiryInput {
  mode: string;
  ttl: string;
  /** In the browser's zone. */
  time: string;
}

/** Undefined while the input names no time. */
function patchOf(input: ExpiryInput): ClusterPatch | undefined {
  if (input.mode === 'never') {
    return { expiresAt: null };
  }
  if (input.mode === 'at') {
    const time = DateTime.fromISO(input.time);
    return time.isValid ? { expiresAt: time.toUTC().toISO() } : undefined;
  }
  const ttl = input.ttl.trim();
  return parseDurationSeconds(ttl) ? { ttl } : undefined;
}

export function ExpiryDialog(props: OptionsControlProps): JSX.Element {
  const { cluster, options } = props;
  const { name, expiresAt, profile } = cluster;
  const { t } = useTranslation();
  const [input, setInput] = useState<ExpiryInput>({
    mode: 'after',
    ttl: '',
    time: expiresAt
      ? DateTime.fromISO(expiresAt).toFormat("yyyy-MM-dd'T'HH:mm", {
          locale: 'en-US',
        })
      : '',
  });
  const patch = patchOf(input);
  const maxLife = options.profiles.find(one => one.name === profile)?.maxLife;

  return (
    <UpdateDialog
      title={t('controls.expiry.title', { name })}
      description={
        expiresAt
          ? t('controls.expiry.present', { time: formatTime(expiresAt) })
          : t('controls.expiry.none')
      }
      action={t('controls.save')}
      incomplete={!patch}
      control={props}
      patch={patch ?? {}}
    >
      <Field
        label={t('controls.expiry.mode')}
        hint={maxLife && t('controls.expiry.maxLife', { profile, maxLife })}
        value={input.mode}
        onChange={mode => setInput({ ...input, mode })}
      >
        {MODES.map(mode => (
          <option key={mode} value={mode}>
            {t(`controls.expiry.modes.${mode}`)}
          </option>
        ))}
      </Field>
      {input.mode === 'after' && (
        <Field
          label={t('controls.expiry.ttl')}
          hint={t('controls.expiry.ttlHint')}
          problem={
            input.ttl && !patch ? t('controls.expiry.badTtl') : undefined
          }
          value={input.ttl}
          onChange={ttl => setInput({ ...input, ttl })}
        />
      )}
      {input.mode === 'at' && (
        <Field
          label={t('controls.expiry.time')}
          hint={t('controls.expiry.timeHint')}
          input={{ type: 'datetime-local' }}
          value={input.time}
          onChange={time => setInput({ ...input, time })}
        />
      )}
    </UpdateDialog>
  );
}
