import { mayHaveWorkers } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { useState } from 'react';
import { useTranslation } from '../../../translation';
import { Field } from '../../../components/common/Field';
import { FieldRow } from '../../../components/common/FieldRow';
import { UpdateDialog } from './UpdateDialog';
import {
  boundsOf,
  scaleInputOf,
  scalePatch,
  type ScaleInput,
} from './scaleChange';
import type { OptionsControlProps } from './types';
import { useFieldErrors } from './useFieldErrors';

export function ScaleDialog(props: OptionsControlProps): JSX.Element {
  const { cluster, options } = props;
  const { name, owner, storage } = cluster;
  const { t } = useTranslation();
  const [input, setInput] = useState(() => scaleInputOf(cluster));
  const bind = (
    key: keyof ScaleInput,
  ): { value: string; onChange(value: string): void } => ({
    value: input[key],
    onChange: value => setInput({ ...input, [key]: value }),
  });

  const patch = scalePatch(cluster, input);
  const errors = useFieldErrors(patch, ['workers', 'servers', 'storage']);
  // A cluster may keep its workers after the limit has been lowered.
  const max = Math.max(
    options.limits.maxWorkers,
    boundsOf(cluster.workers).max,
  );
  const count = { type: 'number', required: true, min: 0, max };
  const host = options.hosts.find(one => one.name === cluster.host);
  const barred = host && !mayHaveWorkers(host.workerPods.allowedOwners, owner);

  const workerFields = (
    <>
      <Field
        label={t('controls.scale.workers')}
        hint={
          barred
            ? t('controls.scale.barred', { owner, host: cluster.host })
            : t('controls.scale.most', { max: String(max) })
        }
        problem={errors.at('workers')}
        {...bind('mode')}
      >
        <option value="count">{t('controls.scale.fixed')}</option>
        <option value="autoscale">{t('controls.scale.autoscale')}</option>
      </Field>
      {input.mode === 'count' ? (
        <Field
          label={t('controls.scale.count')}
          input={count}
          {...bind('count')}
        />
      ) : (
        <FieldRow>
          <Field
            label={t('controls.scale.min')}
            input={count}
            {...bind('min')}
          />
          <Field
            label={t('controls.scale.max')}
            input={{ ...count, min: 1 }}
            {...bind('max')}
          />
        </FieldRow>
      )}
    </>
  );

  return (
    <UpdateDialog
      title={t('controls.scale.title', { name })}
      description={t('controls.scale.description')}
      action={t('controls.scale.action')}
      incomplete={Object.keys(patch).length === 0}
      control={props}
      patch={patch}
      errors={errors}
    >
      {!cluster.workers.shared && workerFields}
      <Field
        label={t('controls.scale.servers')}
        hint={t(
          storage.ephemeral
            ? 'controls.scale.ephemeral'
            : 'controls.scale.serversHint',
        )}
        problem={errors.at('servers')}
        {...bind('servers')}
      >
        <option>1</option>
        <option disabled={storage.ephemeral}>3</option>
      </Field>
      {!storage.ephemeral && (
        <Field
          label={t('controls.scale.size')}
          hint={t('controls.scale.sizeHint', {
            max: options.limits.maxStorageSize,
          })}
          input={{ required: true }}
          problem={errors.at('storage')}
          {...bind('size')}
        />
      )}
    </UpdateDialog>
  );
}
