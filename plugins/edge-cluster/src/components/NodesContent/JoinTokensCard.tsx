import { useApi } from '@backstage/core-plugin-api';
import { useTranslationRef } from '@backstage/core-plugin-api/alpha';
import { EntityInfoCard } from '@backstage/plugin-catalog-react';
import type { JoinToken } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import Box from '@material-ui/core/Box';
import Typography from '@material-ui/core/Typography';
import { useCallback } from 'react';
import { edgeClusterApiRef } from '../../api/edgeClusterApiRef';
import { usePagedRows, type RowLoader } from '../../hooks/usePagedRows';
import { useRequest } from '../../hooks/useRequest';
import { edgeClusterTranslationRef } from '../../translation';
import { formatTime } from '../../utils/formatTime';
import { ActionButton } from '../common/ActionButton';
import { Notice } from '../common/Notice';
import { Pager, RowTable, type Column } from '../ResourceTable';
import { StaleNotice } from '../states/StaleNotice';

export interface JoinTokensCardProps {
  clusterName: string;
  revision: number;
  onRevoked(): void;
}

/** The tokens that can still join. Without any there is no card. */
export function JoinTokensCard(props: JoinTokensCardProps): JSX.Element | null {
  const { clusterName, revision, onRevoked } = props;
  const { t } = useTranslationRef(edgeClusterTranslationRef);
  const api = useApi(edgeClusterApiRef);
  const list = useCallback<RowLoader<JoinToken>>(
    (query, signal) => api.listJoinTokens(clusterName, query, { signal }),
    [api, clusterName],
  );
  const rows = usePagedRows(list, revision);
  const { busy, failure, send } = useRequest();

  const revoke = (id: string): Promise<void> =>
    send(async () => {
      await api.revokeJoinToken(clusterName, id);
      onRevoked();
    });

  const columns: Column<JoinToken>[] = [
    { title: t('joinTokens.id'), render: row => row.id },
    { title: t('joinTokens.description'), render: row => row.description },
    { title: t('joinTokens.createdBy'), render: row => row.createdBy },
    {
      title: t('joinTokens.expires'),
      sortBy: 'expiresAt',
      render: row => formatTime(row.expiresAt),
    },
    {
      title: t('columns.actions'),
      render: ({ id }) => (
        <ActionButton
          size="small"
          color="primary"
          aria-label={t('joinTokens.revokeOne', { id })}
          disabled={busy}
          onClick={() => revoke(id)}
        >
          {t('joinTokens.revoke')}
        </ActionButton>
      ),
    },
  ];

  const page = rows.page.value;
  // Any other failure is the cluster's, and the card of nodes explains it.
  const listFailure =
    !page && rows.page.failure?.kind === 'unexpected' && rows.page.failure;
  if (!page?.totalItems && !listFailure) {
    return null;
  }
  return (
    <Box mt={3}>
      <EntityInfoCard title={t('joinTokens.title')}>
        <Typography variant="body2" color="textSecondary" paragraph>
          {t('joinTokens.hint')}
        </Typography>
        <StaleNotice of={rows.page} />
        {listFailure && (
          <Notice
            tone="error"
            text={t('states.unexpected.title')}
            detail={listFailure.message}
          />
        )}
        {failure && (
          <Notice
            tone="error"
            text={t('joinTokens.failed')}
            detail={failure.message}
          />
        )}
        {page && (
          <>
            <RowTable
              label={t('joinTokens.title')}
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
