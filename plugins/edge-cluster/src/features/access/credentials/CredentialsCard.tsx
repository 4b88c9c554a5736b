import { useTranslationRef } from '@backstage/core-plugin-api/alpha';
import { EntityInfoCard } from '@backstage/plugin-catalog-react';
import type { Revocation } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import Box from '@material-ui/core/Box';
import Typography from '@material-ui/core/Typography';
import { useState } from 'react';
import type { FailureKind } from '../../../api/Failure';
import { usePagedRows, type RowLoader } from '../../../hooks/usePagedRows';
import { useRequest } from '../../../hooks/useRequest';
import { edgeClusterTranslationRef } from '../../../translation';
import { formatTime } from '../../../utils/formatTime';
import { ActionButton } from '../../../components/common/ActionButton';
import { Notice } from '../../../components/common/Notice';
import { Pager, RowTable, type Column } from '../../../components/table';
import { StaleNotice } from '../../../components/states/StaleNotice';

interface Credential {
  id: string;
  expiresAt: string;
}

export interface CredentialsCardProps<Row> {
  title: string;
  hint: string;
  /** Said when `revoke` fails. */
  notRevoked: string;
  list: RowLoader<Row>;
  /** The failures of `list` to show. The card above this one explains the others. */
  reports: FailureKind[];
  /** Those between the ID and the expiry. */
  columns: Column<Row>[];
  /** A new one refreshes the rows at once. */
  revision: number;
  revoke(id: string): Promise<Revocation>;
  onRevoked(): void;
}

/** Credentials that still work, each with a button that revokes it. Without any there is no card. */
export function CredentialsCard<Row extends Credential>(
  props: CredentialsCardProps<Row>,
): JSX.Element | null {
  const { title, hint, notRevoked, reports } = props;
  const { t } = useTranslationRef(edgeClusterTranslationRef);
  const rows = usePagedRows(props.list, props.revision);
  const { busy, failure, send } = useRequest();
  const [pending, setPending] = useState<string>();

  async function revoke(id: string): Promise<void> {
    const revocation = await props.revoke(id);
    setPending(revocation.pending ? id : undefined);
    props.onRevoked();
  }

  const columns: Column<Row>[] = [
    { title: t('credentials.id'), render: row => row.id },
    ...props.columns,
    {
      title: t('credentials.expires'),
      sortBy: 'expiresAt',
      render: row => formatTime(row.expiresAt),
    },
    {
      title: t('columns.actions'),
      actions: true,
      render: ({ id }) => (
        <ActionButton
          size="small"
          color="primary"
          aria-label={t('credentials.revokeOne', { id })}
          disabled={busy}
          onClick={() => send(() => revoke(id))}
        >
          {t('credentials.revoke')}
        </ActionButton>
      ),
    },
  ];

  const page = rows.page.value;
  const listFailure = page ? undefined : rows.page.failure;
  // The notice lasts until the cluster lists its credentials without that one.
  const waiting =
    pending && (!page || page.items.some(row => row.id === pending));
  if (
    !waiting &&
    !page?.totalItems &&
    !reports.some(kind => kind === listFailure?.kind)
  ) {
    return null;
  }
  return (
    <Box mt={3}>
      <EntityInfoCard title={title}>
        <Typography variant="body2" color="textSecondary" paragraph>
          {hint}
        </Typography>
        <StaleNotice of={rows.page} />
        {listFailure && (
          <Notice
            tone="error"
            text={t('states.unexpected.title')}
            detail={listFailure.message}
          />
        )}
        {waiting && (
          <Notice
            tone="busy"
            text={t('credentials.pending', { id: pending })}
          />
        )}
        {failure && (
          <Notice tone="error" text={notRevoked} detail={failure.message} />
        )}
        {page && (
          <>
            <RowTable
              label={title}
              columns={columns}
              rows={page.items}
              keyOf={row => row.id}
              busy={rows.page.superseded}
              sort={rows.query.sort}
              onSort={sort => rows.refine({ sort })}
            />
            <Pager rows={rows} page={page} />
          </>
        )}
      </EntityInfoCard>
    </Box>
  );
}
