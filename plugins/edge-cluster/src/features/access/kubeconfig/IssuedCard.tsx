import type { KubeconfigGrant } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { useTranslation } from '../../../translation';
import { CredentialsCard } from '../credentials';
import type { Column } from '../../../components/table';

export interface IssuedCardProps {
  clusterName: string;
  /** Whether the user sees and revokes everyone's kubeconfigs, or only their own. */
  everyones: boolean;
}

/** The kubeconfigs that still work. */
export function IssuedCard(props: IssuedCardProps): JSX.Element {
  const { clusterName, everyones } = props;
  const { t } = useTranslation();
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
      clusterName={clusterName}
      kind="issued"
      hint={t(everyones ? 'issued.everyonesHint' : 'issued.ownHint')}
      list={(api, query, options) =>
        api.listKubeconfigs(clusterName, query, options)
      }
      reports={['unexpected', 'unreachable']}
      columns={columns}
      revoke={(api, id) => api.revokeKubeconfig(clusterName, id)}
    />
  );
}
