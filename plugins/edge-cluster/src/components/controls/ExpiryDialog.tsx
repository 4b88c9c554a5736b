import { useApi } from '@backstage/core-plugin-api';
import { useTranslationRef } from '@backstage/core-plugin-api/alpha';
import {
  parseDurationSeconds,
  type ClusterPatch,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { DateTime } from 'luxon';
import { useState } from 'react';
import { edgeClusterApiRef } from '../../api/edgeClusterApiRef';
import { edgeClusterTranslationRef } from '../../translation';
import { formatTime } from '../../utils/formatTime';
import { Field } from '../common/Field';
import { FormDialog } from './FormDialog';
import type { OptionsControlProps } from './types';

const MODES = ['after', 'at', 'never'] as const;

interface ExpiryInput {
  mode: string;
  ttl: string;
  /** In the browser's zone. */
  time: string;
}

/** Undefined while the input names no time. */
function expiryOf(
  input: ExpiryInput,
): { patch: ClusterPatch; endsAt: number } | undefined {
  if (input.mode === 'never') {
    return { patch: { expiresAt: null }, endsAt: Infinity };
  }
  if (input.mode === 'at') {
    const time = DateTime.fromISO(input.time);
    return time.isValid
      ? { patch: { expiresAt: time.toUTC().toISO() }, endsAt: time.toMillis() }
      : undefined;
  }
  const ttl = input.ttl.trim();
  const seconds = parseDurationSeconds(ttl);
  return seconds
    ? { patch: { ttl }, endsAt: Date.now() + seconds * 1000 }
    : undefined;
}

export function ExpiryDialog(props: OptionsControlProps): JSX.Element {
  const { cluster, options, onClose } = props;
  const { name, expiresAt, profile } = cluster;
  const { t } = useTranslationRef(edgeClusterTranslationRef);
  const api = useApi(edgeClusterApiRef);
  const [input, setInput] = useState<ExpiryInput>({
    mode: 'after',
    ttl: '',
    time: expiresAt
      ? DateTime.fromISO(expiresAt).toFormat("yyyy-MM-dd'T'HH:mm", {
          locale: 'en-US',
        })
      : '',
  });
  const expiry = expiryOf(input);
  const endsAt = expiresAt ? Date.parse(expiresAt) : Infinity;
  const hastens =
    expiry && expiry.endsAt < endsAt && !cluster.deletionProtection;
  const maxLife = options.profiles.find(one => one.name === profile)?.maxLife;

  return (
    <FormDialog
      title={t('controls.expiry.title', { name })}
      description={
        expiresAt
          ? t('controls.expiry.present', { time: formatTime(expiresAt) })
          : t('controls.expiry.none')
      }
      action={t('controls.save')}
      incomplete={!expiry}
      danger={
        hastens
          ? { clusterName: name, loss: t('controls.expiry.loss') }
          : undefined
      }
      submit={() => api.updateCluster(name, expiry?.patch ?? {})}
      onClose={onClose}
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
    </FormDialog>
  );
}
