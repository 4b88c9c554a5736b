import { useTranslationRef } from '@backstage/core-plugin-api/alpha';
import { EntityInfoCard } from '@backstage/plugin-catalog-react';
import type { ClusterPermissions } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { makeStyles } from '@material-ui/core/styles';
import { useState } from 'react';
import { useOptions } from '../../hooks/useOptions';
import { edgeClusterTranslationRef } from '../../translation';
import { EntityCluster, type ClusterViewProps } from '../common/EntityCluster';
import { ClusterGate } from '../states/ClusterGate';
import { TabGate } from '../states/TabGate';
import { RestrictedCard } from '../states/RestrictedCard';
import { IssuedCard } from './IssuedCard';
import { KubeconfigForm } from './KubeconfigForm';
import { OidcDownload } from './OidcDownload';

const useStyles = makeStyles(theme => ({
  sections: { display: 'grid', gap: theme.spacing(3), maxWidth: 720 },
}));

function KubeconfigCard(props: {
  clusterName: string;
  permissions: ClusterPermissions;
  onIssued(): void;
}): JSX.Element {
  const { clusterName, permissions, onIssued } = props;
  const { t } = useTranslationRef(edgeClusterTranslationRef);
  const classes = useStyles();
  const options = useOptions();
  return (
    <EntityInfoCard title={t('kubeconfig.title')}>
      <ClusterGate content={options}>
        {({ limits }) => (
          <div className={classes.sections}>
            {permissions.kubeconfigs.length > 0 && (
              <KubeconfigForm
                clusterName={clusterName}
                offers={permissions.kubeconfigs}
                limits={limits}
                onIssued={onIssued}
              />
            )}
            {permissions.oidc && <OidcDownload clusterName={clusterName} />}
          </div>
        )}
      </ClusterGate>
    </EntityInfoCard>
  );
}

function KubeconfigTab({ clusterName }: ClusterViewProps): JSX.Element {
  const { t } = useTranslationRef(edgeClusterTranslationRef);
  const [revision, setRevision] = useState(0);
  const refresh = (): void => setRevision(old => old + 1);
  const title = t('kubeconfig.title');
  return (
    <TabGate clusterName={clusterName} title={title}>
      {permissions => (
        <>
          {permissions.kubeconfigs.length > 0 || permissions.oidc ? (
            <KubeconfigCard
              clusterName={clusterName}
              permissions={permissions}
              onIssued={refresh}
            />
          ) : (
            <RestrictedCard title={title} reason="noKubeconfig" />
          )}
          {(permissions.kubeconfigs.length > 0 || permissions.update) && (
            <IssuedCard
              clusterName={clusterName}
              everyones={permissions.update}
              revision={revision}
              onRevoked={refresh}
            />
          )}
        </>
      )}
    </TabGate>
  );
}

export function KubeconfigContent(): JSX.Element {
  return <EntityCluster view={KubeconfigTab} />;
}
