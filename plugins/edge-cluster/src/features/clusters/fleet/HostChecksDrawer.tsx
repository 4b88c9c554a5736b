import { Flex } from '@backstage/ui';
import type { HostCheck } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { useState } from 'react';
import { usePolled } from '../../../hooks/usePolled';
import { useTranslation } from '../../../translation';
import { ActionButton } from '../../../components/common/ActionButton';
import { Hint } from '../../../components/common/Hint';
import { FailureNotice } from '../../../components/common/Notice';
import { StatusLabel } from '../../../components/common/StatusLabel';
import type { Tone } from '../../../components/common/tones';
import { DetailsDrawer } from '../../../components/details';
import { RowTable, type Column } from '../../../components/table';
import { ObstacleView } from '../../../components/states/ObstacleView';

const TONES: Record<HostCheck['status'], Tone> = {
  Pass: 'ok',
  Warn: 'warning',
  Fail: 'error',
};

function Checks({ host }: { host: string }): JSX.Element {
  const { t } = useTranslation();
  // A check lists all of the host's pods, which is too costly to poll.
  const { value, failure } = usePolled(
    ['hostChecks', host],
    (api, options) => api.checkHost(host, options),
    { once: true },
  );
  if (!value) {
    return failure ? (
      <FailureNotice
        of={failure}
        tone="warning"
        text={t('fleet.checks.failed')}
      />
    ) : (
      <ObstacleView kind="loading" />
    );
  }
  const columns: Column<HostCheck>[] = [
    { title: t('fleet.checks.check'), render: row => row.name },
    {
      title: t('columns.status'),
      render: row => (
        <StatusLabel tone={TONES[row.status]}>{row.status}</StatusLabel>
      ),
    },
    { title: t('columns.message'), wraps: true, render: row => row.message },
  ];
  return (
    <RowTable
      label={t('fleet.checks.open')}
      columns={columns}
      rows={value.items}
      keyOf={row => row.name}
    />
  );
}

export function HostChecksDrawer(props: {
  host: string;
  onClose(): void;
}): JSX.Element {
  const { host, onClose } = props;
  const { t } = useTranslation();
  const [round, setRound] = useState(0);
  return (
    <DetailsDrawer title={t('fleet.checks.title', { host })} onClose={onClose}>
      <Flex align="center" justify="between" mb="4">
        <Hint>{t('fleet.checks.hint')}</Hint>
        <ActionButton variant="outlined" onClick={() => setRound(round + 1)}>
          {t('fleet.checks.again')}
        </ActionButton>
      </Flex>
      <Checks key={round} host={host} />
    </DetailsDrawer>
  );
}
