import { useApi } from '@backstage/core-plugin-api';
import { EntityInfoCard } from '@backstage/plugin-catalog-react';
import type { Enrolment } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import Box from '@material-ui/core/Box';
import { edgeClusterApiRef } from '../../api/edgeClusterApiRef';
import { Hint } from '../../components/common/Hint';
import { FailureNotice } from '../../components/common/Notice';
import { StaleNotice } from '../../components/states/StaleNotice';
import { PagedTable, RowButton, type Column } from '../../components/table';
import { usePagedRows } from '../../hooks/usePagedRows';
import { useRequest } from '../../hooks/useRequest';
import { useTranslation } from '../../translation';
import { formatShortTime } from '../../utils/formatTime';

/** The devices that wait for approval, oldest first. Without any, there is no card. */
export function EnrolmentsCard(props: {
  clusterName: string;
}): JSX.Element | null {
  const { clusterName } = props;
  const { t } = useTranslation();
  const api = useApi(edgeClusterApiRef);
  const rows = usePagedRows<Enrolment>(
    ['enrolments', clusterName],
    (client, query, options) =>
      client.listEnrolments(clusterName, query, options),
    { sort: 'createdAt', tenant: clusterName },
  );
  const { busy, failure, send } = useRequest();

  const columns: Column<Enrolment>[] = [
    { title: t('columns.name'), sortBy: 'name', render: row => row.name },
    { title: t('enrolments.address'), render: row => row.address },
    {
      title: t('enrolments.fingerprint'),
      wraps: true,
      render: row => (
        <code style={{ wordBreak: 'break-all' }}>{row.fingerprint}</code>
      ),
    },
    { title: t('enrolments.token'), render: row => row.tokenId },
    {
      title: t('enrolments.since'),
      sortBy: 'createdAt',
      render: row => formatShortTime(row.createdAt),
    },
    {
      title: t('columns.actions'),
      actions: true,
      render: ({ id, name }) => (
        <>
          <RowButton
            aria-label={t('enrolments.approveOne', { name })}
            disabled={busy}
            onClick={() => send(() => api.approveEnrolment(clusterName, id))}
          >
            {t('enrolments.approve')}
          </RowButton>
          <RowButton
            aria-label={t('enrolments.rejectOne', { name })}
            disabled={busy}
            onClick={() => send(() => api.rejectEnrolment(clusterName, id))}
          >
            {t('enrolments.reject')}
          </RowButton>
        </>
      ),
    },
  ];

  // The tab's first card explains every other failure of the list.
  const listFailure =
    !rows.page.value && rows.page.failure?.kind === 'unexpected'
      ? rows.page.failure
      : undefined;
  if (!rows.page.value?.totalItems && !listFailure) {
    return null;
  }
  const title = t('enrolments.title');
  return (
    <Box mb={3}>
      <EntityInfoCard title={title}>
        <Hint paragraph>{t('enrolments.hint')}</Hint>
        <StaleNotice of={rows.page} />
        <FailureNotice of={listFailure} text={t('states.unexpected.title')} />
        <FailureNotice of={failure} text={t('enrolments.failed')} />
        <PagedTable
          label={title}
          columns={columns}
          rows={rows}
          keyOf={row => row.id}
        />
      </EntityInfoCard>
    </Box>
  );
}
