import { useApi } from '@backstage/core-plugin-api';
import { useTranslationRef } from '@backstage/core-plugin-api/alpha';
import type { KubeconfigGrant } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { useCallback } from 'react';
import { edgeClusterApiRef } from '../../../api/edgeClusterApiRef';
import type { RowLoader } from '../../../hooks/usePagedRows';
import { edgeClusterTranslationRef } from '../../../translation';
import { CredentialsCard } from '../credentials';
import type { Column } from '../../../components/table';

export interface IssuedCardProps {
  clusterName: string;
  /** Whether the user sees and revokes everyone's, or only their own. */
  everyones: boolean;
  revision: number;
  onRevoked(): void;
}

/** The kubeconfigs that still work. */
export function IssuedCard(props: IssuedCardProps): JSX.Element {
  const { clusterName, everyones, revision, onRevoked } = props;
  const { t } = useTranslationRef(edgeClusterTranslationRef);
  const api = useApi(edgeClusterApiRef);
  const list = useCallback<RowLoader<KubeconfigGrant>>(
    (query, signal) => api.listKubeconfigs(clusterName, query, { signal }),
    [api, clusterName],
  );
  const columns: Column<KubeconfigGrant>[] = [
    {
      title: t('issued.issuedTo'),
      sortBy: 'issuedTo',
      render: row => row.issuedTo,
    },
    { title: t('roles.label'), sortBy: 'role', render: row => row.role },
    {
      title: t('kubeconfig.namespaces.label'),
      wraps: true,
      render: row => row.namespaces?.join(', ') ?? t('table.allNamespaces'),
    },
  ];

  return (
    <CredentialsCard
      title={t('issued.title')}
      hint={t(everyones ? 'issued.everyonesHint' : 'issued.ownHint')}
      notRevoked={t('issued.failed')}
      list={list}
      reports={['unexpected', 'unreachable']}
      columns={columns}
      revision={revision}
      revoke={id => api.revokeKubeconfig(clusterName, id)}
      onRevoked={onRevoked}
    />
  );
}
