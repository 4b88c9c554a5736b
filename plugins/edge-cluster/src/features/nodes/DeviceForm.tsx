import { useApi } from '@backstage/core-plugin-api';
import {
  formatDurationSeconds,
  type IssuedJoinToken,
  type JoinTokenRequest,
  type Options,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { useState } from 'react';
import { edgeClusterApiRef } from '../../api/edgeClusterApiRef';
import { useTranslation } from '../../translation';
import { Field, type FieldProps } from '../../components/common/Field';
import { FormDialog } from '../../components/common/FormDialog';
import { ttlChoices, TtlSelect } from '../access/credentials';
import { parseLabels } from './parseLabels';

export interface DeviceFormProps {
  clusterName: string;
  limits: Options['limits'];
  onIssued(issued: IssuedJoinToken): void;
  onClose(): void;
}

export function DeviceForm(props: DeviceFormProps): JSX.Element {
  const { clusterName, limits, onIssued, onClose } = props;
  const { t } = useTranslation();
  const api = useApi(edgeClusterApiRef);
  const { choices, initial } = ttlChoices({
    preferred: limits.defaultJoinTokenTtl,
    longest: limits.maxJoinTokenTtl,
  });
  const [ttl, setTtl] = useState(initial);
  const [texts, setTexts] = useState({
    nodeName: '',
    nodeIp: '',
    labels: '',
    note: '',
  });
  const labels = parseLabels(texts.labels);

  const field = (name: keyof typeof texts): FieldProps => ({
    label: t(`addDevice.${name}.label`),
    hint: t(`addDevice.${name}.hint`),
    value: texts[name],
    onChange: text => setTexts({ ...texts, [name]: text }),
  });

  const request: JoinTokenRequest = {
    ttl: formatDurationSeconds(ttl),
    nodeName: texts.nodeName.trim() || undefined,
    nodeIp: texts.nodeIp.trim() || undefined,
    description: texts.note.trim() || undefined,
    labels: labels && Object.keys(labels).length > 0 ? labels : undefined,
  };
  return (
    <FormDialog
      title={t('addDevice.title')}
      description={t('addDevice.description', { name: clusterName })}
      action={t('addDevice.submit')}
      incomplete={!labels}
      submit={options =>
        api.createJoinToken(clusterName, request, options).then(onIssued)
      }
      staysOpen
      onClose={onClose}
    >
      <TtlSelect choices={choices} value={ttl} onChange={setTtl} />
      <Field {...field('nodeName')} />
      <Field {...field('nodeIp')} />
      <Field
        {...field('labels')}
        problem={labels ? undefined : t('addDevice.labels.invalid')}
      />
      <Field {...field('note')} input={{ maxLength: 200 }} />
    </FormDialog>
  );
}
