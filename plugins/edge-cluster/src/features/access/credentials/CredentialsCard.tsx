import { useApi } from '@backstage/core-plugin-api';
import { EntityInfoCard } from '@backstage/plugin-catalog-react';
import type {
  EdgeClusterApi,
  Revocation,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import Box from '@material-ui/core/Box';
import { useState } from 'react';
import { edgeClusterApiRef } from '../../../api/edgeClusterApiRef';
import type { FailureKind } from '../../../api/Failure';
import { Hint } from '../../../components/common/Hint';
import { FailureNotice, Notice } from '../../../components/common/Notice';
import { StaleNotice } from '../../../components/states/StaleNotice';
import { PagedTable, RowButton, type Column } from '../../../components/table';
import { usePagedRows, type RowLoader } from '../../../hooks/usePagedRows';
import { useRequest } from '../../../hooks/useRequest';
import { useTranslation } from '../../../translation';
import { formatShortTime } from '../../../utils/formatTime';

interface Credential {
  id: string;
  createdAt: string;
  expiresAt: string;
}

export interface CredentialsCardProps<Row> {
  clusterName: string;
  /** The group of messages to use: `issued` is for kubeconfigs. */
  kind: 'issued' | 'joinTokens';
  hint: string;
  list: RowLoader<Row>;
  /** The failures of `list` to show. The tab's first card explains the others. */
  reports: FailureKind[];
  /** The columns between ID and Issued. */
  columns: Column<Row>[];
  revoke(api: EdgeClusterApi, id: string): Promise<Revocation>;
}

/** The credentials that still work, newest first, each with a Revoke button. Without any, there is no card. */
export function CredentialsCard<Row extends Credential>(
  props: CredentialsCardProps<Row>,
): JSX.Element | null {
  const { clusterName, kind } = props;
  const { t } = useTranslation();
  const api = useApi(edgeClusterApiRef);
  const rows = usePagedRows([kind, clusterName], props.list, {
    sort: '-createdAt',
    tenant: clusterName,
  });
  const { busy, failure, send } = useRequest();
  const [pending, setPending] = useState<string>();

  async function revoke(id: string): Promise<void> {
    const revocation = await props.revoke(api, id);
    setPending(revocation.pending ? id : undefined);
  }

  const columns: Column<Row>[] = [
    { title: t('credentials.id'), render: row => row.id },
    ...props.columns,
    {
      title: t('credentials.issued'),
      sortBy: 'createdAt',
      render: row => formatShortTime(row.createdAt),
    },
    {
      title: t('credentials.expires'),
      sortBy: 'expiresAt',
      render: row => formatShortTime(row.expiresAt),
    },
    {
      title: t('columns.actions'),
      actions: true,
      render: ({ id }) => (
        <RowButton
          aria-label={t('credentials.revokeOne', { id })}
          disabled={busy}
          onClick={() => send(() => revoke(id))}
        >
          {t('credentials.revoke')}
        </RowButton>
      ),
    },
  ];

  const page = rows.page.value;
  const listFailure = page ? undefined : rows.page.failure;
  const reported = listFailure && props.reports.includes(listFailure.kind);
  // A revocation is pending until the cluster's list no longer has that credential.
  const waiting =
    pending && (!page || page.items.some(row => row.id === pending));
  if (!waiting && !page?.totalItems && !reported) {
    return null;
  }
  const title = t(`${kind}.title`);
  return (
    <Box mt={3}>
      <EntityInfoCard title={title}>
        <Hint paragraph>{props.hint}</Hint>
        <StaleNotice of={rows.page} />
        <FailureNotice of={listFailure} text={t('states.unexpected.title')} />
        {waiting && (
          <Notice
            tone="busy"
            text={t('credentials.pending', { id: pending })}
          />
        )}
        <FailureNotice of={failure} text={t(`${kind}.failed`)} />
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
