import type { JoinToken } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { useTranslation } from '../../translation';
import { CredentialsCard } from '../access/credentials';

/** The tokens that have not expired. */
export function JoinTokensCard(props: { clusterName: string }): JSX.Element {
  const { clusterName } = props;
  const { t } = useTranslation();
  return (
    <CredentialsCard<JoinToken>
      clusterName={clusterName}
      kind="joinTokens"
      hint={t('joinTokens.hint')}
      list={(api, query, options) =>
        api.listJoinTokens(clusterName, query, options)
      }
      reports={['unexpected']}
      columns={[
        {
          title: t('addDevice.nodeName.label'),
          render: row => row.nodeName ?? t('joinTokens.anyName'),
        },
        {
          title: t('joinTokens.uses'),
          render: ({ uses, maxUses }) =>
            maxUses === undefined
              ? t('joinTokens.unlimited')
              : t('joinTokens.usesOf', {
                  uses: String(uses),
                  maxUses: String(maxUses),
                }),
        },
        {
          title: t('joinTokens.approval'),
          render: row => t(row.requireApproval ? 'details.yes' : 'details.no'),
        },
        {
          title: t('joinTokens.description'),
          wraps: true,
          render: row => row.description,
        },
        { title: t('joinTokens.createdBy'), render: row => row.createdBy },
      ]}
      revoke={(api, id) => api.revokeJoinToken(clusterName, id)}
    />
  );
}
