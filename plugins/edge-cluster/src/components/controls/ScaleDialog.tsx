import { useApi } from '@backstage/core-plugin-api';
import { useTranslationRef } from '@backstage/core-plugin-api/alpha';
import { mayHaveWorkers } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { useState } from 'react';
import { edgeClusterApiRef } from '../../api/edgeClusterApiRef';
import { useCluster } from '../../hooks/useCluster';
import { edgeClusterTranslationRef } from '../../translation';
import { Field } from '../common/Field';
import { FieldRow } from '../common/FieldRow';
import { FormDialog } from './FormDialog';
import {
  boundsOf,
  removesWorkers,
  scaleInputOf,
  scalePatch,
  type ScaleInput,
} from './scaleChange';
import type { OptionsControlProps } from './types';

export function ScaleDialog(props: OptionsControlProps): JSX.Element {
  const { cluster, options, onClose } = props;
  const { name, owner, storage } = cluster;
  const { t } = useTranslationRef(edgeClusterTranslationRef);
  const api = useApi(edgeClusterApiRef);
  // The autoscaler can add workers while the dialog is open.
  const live = useCluster().value ?? cluster;
  const [input, setInput] = useState(() => scaleInputOf(cluster));
  const bind = (
    key: keyof ScaleInput,
  ): { value: string; onChange(value: string): void } => ({
    value: input[key],
    onChange: value => setInput({ ...input, [key]: value }),
  });

  const patch = scalePatch(cluster, input);
  // A limit that has been lowered holds only for what is raised.
  const max = Math.max(
    options.limits.maxWorkers,
    boundsOf(cluster.workers).max,
  );
  const count = { type: 'number', required: true, min: 0, max };
  const host = options.hosts.find(one => one.name === cluster.host);
  const barred = host && !mayHaveWorkers(host.workerPods.allowedOwners, owner);

  return (
    <FormDialog
      title={t('controls.scale.title', { name })}
      action={t('controls.scale.action')}
      incomplete={Object.keys(patch).length === 0}
      danger={
        removesWorkers(live, patch)
          ? { clusterName: name, loss: t('controls.scale.loss') }
          : undefined
      }
      submit={() => api.updateCluster(name, patch)}
      onClose={onClose}
    >
      <Field
        label={t('controls.scale.workers')}
        hint={
          barred
            ? t('controls.scale.barred', { owner, host: cluster.host })
            : t('controls.scale.most', { max: String(max) })
        }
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
      <Field
        label={t('controls.scale.servers')}
        hint={t(
          storage.ephemeral
            ? 'controls.scale.ephemeral'
            : 'controls.scale.serversHint',
        )}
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
          {...bind('size')}
        />
      )}
    </FormDialog>
  );
}
