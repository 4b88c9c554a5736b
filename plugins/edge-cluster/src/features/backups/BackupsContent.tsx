import { EntityInfoCard } from '@backstage/plugin-catalog-react';
import type { ClusterPermissions } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import NoStoreIcon from '@material-ui/icons/CloudOff';
import { useOptions } from '../../hooks/useOptions';
import { useTranslation } from '../../translation';
import {
  EntityCluster,
  type ClusterViewProps,
} from '../../components/common/EntityCluster';
import { ObstacleView } from '../../components/states/ObstacleView';
import { PermissionGate } from '../../components/states/PermissionGate';
import { Placeholder } from '../../components/states/Placeholder';
import { RestrictedCard } from '../../components/states/RestrictedCard';
import { BackupsCard } from './BackupsCard';

function StoreGate(props: {
  clusterName: string;
  permissions: ClusterPermissions;
}): JSX.Element {
  const { t } = useTranslation();
  const { value, failure } = useOptions();
  // If the options fail to load, the list's own request shows whether there is a store.
  if (value ? value.backups : failure) {
    return <BackupsCard {...props} />;
  }
  return (
    <EntityInfoCard title={t('backups.title')}>
      {value ? (
        <Placeholder
          icon={NoStoreIcon}
          tone="neutral"
          title={t('backups.noStore.title')}
          hint={t('backups.noStore.hint')}
        />
      ) : (
        <ObstacleView kind="loading" />
      )}
    </EntityInfoCard>
  );
}

function BackupsTab({ clusterName }: ClusterViewProps): JSX.Element {
  const { t } = useTranslation();
  const title = t('backups.title');
  return (
    <PermissionGate clusterName={clusterName} title={title}>
      {permissions =>
        permissions.listBackups ? (
          <StoreGate clusterName={clusterName} permissions={permissions} />
        ) : (
          <RestrictedCard title={title} reason="noBackups" />
        )
      }
    </PermissionGate>
  );
}

export function BackupsContent(): JSX.Element {
  return <EntityCluster view={BackupsTab} />;
}
