import type { EventRow } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { useTranslation } from '../../../translation';
import { Age } from '../../../components/common/Age';
import { Hint } from '../../../components/common/Hint';
import { StatusLabel } from '../../../components/common/StatusLabel';
import { Section } from '../../../components/details';
import { RowTable, type Column } from '../../../components/table';

export function PodEvents({ events }: { events: EventRow[] }): JSX.Element {
  const { t } = useTranslation();
  const columns: Column<EventRow>[] = [
    { title: t('columns.reason'), render: row => row.reason },
    {
      title: t('columns.type'),
      render: ({ type }) => (
        <StatusLabel tone={type === 'Warning' ? 'warning' : 'neutral'}>
          {type}
        </StatusLabel>
      ),
    },
    { title: t('columns.message'), wraps: true, render: row => row.message },
    { title: t('columns.count'), render: row => row.count },
    { title: t('columns.age'), render: row => <Age since={row.lastSeenAt} /> },
  ];
  return (
    <Section title={t('pods.events')}>
      {events.length === 0 ? (
        <Hint>{t('pods.noEvents')}</Hint>
      ) : (
        <RowTable
          label={t('pods.events')}
          columns={columns}
          rows={events}
          keyOf={row => row.name}
        />
      )}
    </Section>
  );
}
