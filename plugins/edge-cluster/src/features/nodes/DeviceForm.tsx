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
import { CheckField } from '../../components/common/CheckField';
import { Field, type FieldProps } from '../../components/common/Field';
import { FormDialog } from '../../components/common/FormDialog';
import { ttlChoices, TtlSelect } from '../access/credentials';
import { parseLabels } from './parseLabels';

const APPROVAL_TTL = '30d';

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
  const [chosenTtl, setTtl] = useState<number>();
  const [requireApproval, setRequireApproval] = useState(false);
  const [texts, setTexts] = useState({
    nodeName: '',
    nodeIp: '',
    labels: '',
    note: '',
    maxUses: '1',
  });
  const labels = parseLabels(texts.labels);
  const nodeName = texts.nodeName.trim() || undefined;
  const { choices, initial } = ttlChoices({
    // A device waits for its approval only while its token lasts.
    preferred: requireApproval ? APPROVAL_TTL : limits.defaultJoinTokenTtl,
    longest:
      nodeName || requireApproval
        ? limits.maxRestrictedJoinTokenTtl
        : limits.maxJoinTokenTtl,
  });
  const ttl = chosenTtl && choices.includes(chosenTtl) ? chosenTtl : initial;
  const maxUses = Number(texts.maxUses);

  const field = (name: keyof typeof texts): FieldProps => ({
    label: t(`addDevice.${name}.label`),
    hint: t(`addDevice.${name}.hint`),
    value: texts[name],
    onChange: text => setTexts({ ...texts, [name]: text }),
  });

  const request: JoinTokenRequest = {
    ttl: formatDurationSeconds(ttl),
    nodeName,
    maxUses: maxUses === 1 ? undefined : maxUses,
    requireApproval: requireApproval || undefined,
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
      <Field {...field('nodeName')} />
      <Field
        {...field('maxUses')}
        input={{ type: 'number', min: 1, required: true }}
      />
      <CheckField
        label={t('addDevice.requireApproval')}
        checked={requireApproval}
        onChange={setRequireApproval}
      />
      <TtlSelect choices={choices} value={ttl} onChange={setTtl} />
      <Field {...field('nodeIp')} />
      <Field
        {...field('labels')}
        problem={labels ? undefined : t('addDevice.labels.invalid')}
      />
      <Field {...field('note')} input={{ maxLength: 200 }} />
    </FormDialog>
  );
}
