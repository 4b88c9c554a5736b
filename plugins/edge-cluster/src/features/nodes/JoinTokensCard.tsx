import { useApi } from '@backstage/core-plugin-api';
import { useTranslationRef } from '@backstage/core-plugin-api/alpha';
import type { JoinToken } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { useCallback } from 'react';
import { edgeClusterApiRef } from '../../api/edgeClusterApiRef';
import type { RowLoader } from '../../hooks/usePagedRows';
import { edgeClusterTranslationRef } from '../../translation';
import { CredentialsCard } from '../access/credentials';

export interface JoinTokensCardProps {
  clusterName: string;
  revision: number;
  onRevoked(): void;
}

/** The tokens that can still join. */
export function JoinTokensCard(props: JoinTokensCardProps): JSX.Element {
  const { clusterName, revision, onRevoked } = props;
  const { t } = useTranslationRef(edgeClusterTranslationRef);
  const api = useApi(edgeClusterApiRef);
  const list = useCallback<RowLoader<JoinToken>>(
    (query, signal) => api.listJoinTokens(clusterName, query, { signal }),
    [api, clusterName],
  );
  return (
    <CredentialsCard
      title={t('joinTokens.title')}
      hint={t('joinTokens.hint')}
      notRevoked={t('joinTokens.failed')}
      list={list}
      reports={['unexpected']}
      columns={[
        {
          title: t('addDevice.nodeName.label'),
          render: row => row.nodeName ?? t('joinTokens.anyName'),
        },
        { title: t('joinTokens.description'), render: row => row.description },
        { title: t('joinTokens.createdBy'), render: row => row.createdBy },
      ]}
      revision={revision}
      revoke={id => api.revokeJoinToken(clusterName, id)}
      onRevoked={onRevoked}
    />
  );
}
