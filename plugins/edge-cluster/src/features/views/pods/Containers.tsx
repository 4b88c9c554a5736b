import type { ContainerDetails } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { Hint } from '../../../components/common/Hint';
import { useTranslation } from '../../../translation';
import { StatusLabel } from '../../../components/common/StatusLabel';
import { Section } from '../../../components/details';
import { RowTable, type Column } from '../../../components/table';
import { containerTone } from './containerTrouble';

export function Containers(props: {
  containers: ContainerDetails[];
}): JSX.Element {
  const { t } = useTranslation();
  const columns: Column<ContainerDetails>[] = [
    {
      title: t('columns.name'),
      render: ({ name, type }) => (
        <>
          {name}
          {type !== 'main' && <Hint>{t(`pods.${type}`)}</Hint>}
        </>
      ),
    },
    {
      title: t('columns.status'),
      render: row => (
        <StatusLabel tone={containerTone(row)}>
          {row.reason ?? row.state}
        </StatusLabel>
      ),
    },
    {
      title: t('columns.ready'),
      render: row => t(row.ready ? 'details.yes' : 'details.no'),
    },
    { title: t('columns.restarts'), render: row => row.restarts },
    { title: t('columns.image'), wraps: true, render: row => row.image },
  ];
  return (
    <Section title={t('pods.containers')}>
      <RowTable
        label={t('pods.containers')}
        columns={columns}
        rows={props.containers}
        keyOf={row => row.name}
      />
    </Section>
  );
}
