import { useTranslationRef } from '@backstage/core-plugin-api/alpha';
import { EntityInfoCard } from '@backstage/plugin-catalog-react';
import type { ClusterPermissions } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { makeStyles } from '@material-ui/core/styles';
import { useState, type ReactNode } from 'react';
import { useOptions } from '../../../hooks/useOptions';
import { edgeClusterTranslationRef } from '../../../translation';
import { ActionButton } from '../../../components/common/ActionButton';
import {
  EntityCluster,
  type ClusterViewProps,
} from '../../../components/common/EntityCluster';
import { ClusterGate } from '../../../components/states/ClusterGate';
import { TabGate } from '../../../components/states/TabGate';
import { RestrictedCard } from '../../../components/states/RestrictedCard';
import { IssuedCard } from './IssuedCard';
import { KubeconfigForm } from './KubeconfigForm';
import { OidcDownload } from './OidcDownload';
import { RevokeAllDialog } from './RevokeAllDialog';

const useStyles = makeStyles(theme => ({
  sections: { display: 'grid', gap: theme.spacing(3), maxWidth: 720 },
}));

function KubeconfigCard(props: {
  clusterName: string;
  permissions: ClusterPermissions;
  action: ReactNode;
  onIssued(): void;
}): JSX.Element {
  const { clusterName, permissions, onIssued } = props;
  const { t } = useTranslationRef(edgeClusterTranslationRef);
  const classes = useStyles();
  const options = useOptions();
  return (
    <EntityInfoCard title={t('kubeconfig.title')} headerActions={props.action}>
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
  const [revoking, setRevoking] = useState(false);
  const title = t('kubeconfig.title');

  // The backend accepts a revocation in every state of the cluster, so the button waits for no list.
  const revokeAll = ({ update }: ClusterPermissions): ReactNode =>
    update && (
      <ActionButton
        variant="outlined"
        color="primary"
        onClick={() => setRevoking(true)}
      >
        {t('revokeAll.action')}
      </ActionButton>
    );

  function closeDialog(): void {
    setRevoking(false);
    refresh();
  }

  return (
    <>
      <TabGate clusterName={clusterName} title={title} action={revokeAll}>
        {permissions => (
          <>
            {permissions.kubeconfigs.length > 0 || permissions.oidc ? (
              <KubeconfigCard
                clusterName={clusterName}
                permissions={permissions}
                action={revokeAll(permissions)}
                onIssued={refresh}
              />
            ) : (
              <RestrictedCard
                title={title}
                reason="noKubeconfig"
                action={revokeAll(permissions)}
              />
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
      {revoking && (
        <RevokeAllDialog clusterName={clusterName} onClose={closeDialog} />
      )}
    </>
  );
}

export function KubeconfigContent(): JSX.Element {
  return <EntityCluster view={KubeconfigTab} />;
}
