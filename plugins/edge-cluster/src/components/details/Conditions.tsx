import type { ObjectCondition } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { useTranslation } from '../../translation';
import { Age } from '../common/Age';
import { StatusLabel } from '../common/StatusLabel';
import type { Tone } from '../common/tones';
import { RowTable, type Column } from '../table';
import { Section } from './Section';

const GOOD_IF_TRUE =
  /^(Ready|ContainersReady|Initialized|PodScheduled|PodReadyToStartContainers)$/;
const GOOD_IF_FALSE = /Pressure$|^(NetworkUnavailable|DisruptionTarget)$/;

/** Anyone may add conditions, so one that is not Kubernetes' own gets no colour. */
function conditionTone({ type, status, reason }: ObjectCondition): Tone {
  if (reason === 'PodCompleted') {
    return 'neutral';
  }
  if (GOOD_IF_TRUE.test(type)) {
    return status === 'True' ? 'ok' : 'warning';
  }
  if (GOOD_IF_FALSE.test(type)) {
    return status === 'False' ? 'ok' : 'warning';
  }
  return 'neutral';
}

export function Conditions(props: {
  conditions: ObjectCondition[];
}): JSX.Element | null {
  const { t } = useTranslation();
  if (props.conditions.length === 0) {
    return null;
  }
  const columns: Column<ObjectCondition>[] = [
    { title: t('columns.type'), render: row => row.type },
    {
      title: t('columns.status'),
      render: row => (
        <StatusLabel tone={conditionTone(row)}>{row.status}</StatusLabel>
      ),
    },
    {
      title: t('columns.message'),
      wraps: true,
      render: row => row.message || row.reason,
    },
    {
      title: t('columns.age'),
      render: row => row.since && <Age since={row.since} />,
    },
  ];
  return (
    <Section title={t('details.conditions')}>
      <RowTable
        label={t('details.conditions')}
        columns={columns}
        rows={props.conditions}
        keyOf={row => row.type}
      />
    </Section>
  );
}
