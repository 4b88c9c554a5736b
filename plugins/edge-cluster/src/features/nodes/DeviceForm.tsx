import { useApi } from '@backstage/core-plugin-api';
import { useTranslationRef } from '@backstage/core-plugin-api/alpha';
import {
  formatDurationSeconds,
  type IssuedJoinToken,
  type JoinTokenRequest,
  type Options,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { useState } from 'react';
import { edgeClusterApiRef } from '../../api/edgeClusterApiRef';
import { edgeClusterTranslationRef } from '../../translation';
import { Field, type FieldProps } from '../../components/common/Field';
import { lifeChoices } from '../../components/common/lifeChoices';
import { LifeSelect } from '../../components/common/LifeSelect';
import { FormDialog } from '../../components/common/FormDialog';
import { parseLabels } from './parseLabels';

export interface DeviceFormProps {
  clusterName: string;
  limits: Options['limits'];
  onIssued(issued: IssuedJoinToken): void;
  onClose(): void;
}

export function DeviceForm(props: DeviceFormProps): JSX.Element {
  const { clusterName, limits, onIssued, onClose } = props;
  const { t } = useTranslationRef(edgeClusterTranslationRef);
  const api = useApi(edgeClusterApiRef);
  const { choices, initial } = lifeChoices({
    preferred: limits.defaultJoinTokenTtl,
    longest: limits.maxJoinTokenTtl,
  });
  const [life, setLife] = useState(initial);
  const [texts, setTexts] = useState({ nodeName: '', nodeIp: '', labels: '' });
  const labels = parseLabels(texts.labels);

  const field = (name: keyof typeof texts): FieldProps => ({
    label: t(`addDevice.${name}.label`),
    hint: t(`addDevice.${name}.hint`),
    value: texts[name],
    onChange: text => setTexts({ ...texts, [name]: text }),
  });

  const request: JoinTokenRequest = {
    ttl: formatDurationSeconds(life),
    nodeName: texts.nodeName.trim() || undefined,
    nodeIp: texts.nodeIp.trim() || undefined,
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
      <LifeSelect choices={choices} value={life} onChange={setLife} />
      <Field {...field('nodeName')} />
      <Field {...field('nodeIp')} />
      <Field
        {...field('labels')}
        problem={labels ? undefined : t('addDevice.labels.invalid')}
      />
    </FormDialog>
  );
}
