import type { ClusterPermissions } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import AddIcon from '@material-ui/icons/Add';
import { useState } from 'react';
import { useTranslation } from '../../translation';
import { ActionButton } from '../../components/common/ActionButton';
import {
  EntityCluster,
  type ClusterViewProps,
} from '../../components/common/EntityCluster';
import { Notice } from '../../components/common/Notice';
import { TabGate } from '../../components/states/TabGate';
import { RestrictedCard } from '../../components/states/RestrictedCard';
import { useCluster } from '../../hooks/useCluster';
import { useUrlParameter } from '../../hooks/useUrlParameter';
import { AddDeviceDialog } from './AddDeviceDialog';
import { EnrolmentsCard } from './EnrolmentsCard';
import { JoinTokensCard } from './JoinTokensCard';
import { NodeDrawer } from './NodeDrawer';
import { NodesTable } from './NodesTable';
import { RetireDialog } from './RetireDialog';
import type { UpgradeChoice } from './UpgradeButton';
import { UpgradeDeviceDialog } from './UpgradeDeviceDialog';

// The dialogs live here, so that no refresh of the table can close one.
function Nodes(props: {
  clusterName: string;
  permissions: ClusterPermissions;
}): JSX.Element {
  const { clusterName } = props;
  const { inspect, namespaces } = props.permissions;
  const isShared = useCluster().value?.workers.shared;
  const join = props.permissions.join && !isShared;
  const { t } = useTranslation();
  const [opened, setOpened] = useUrlParameter('node');
  const [adding, setAdding] = useState(false);
  const [retiring, setRetiring] = useState<string>();
  const [upgrading, setUpgrading] = useState<UpgradeChoice>();
  const onUpgrade = join ? setUpgrading : undefined;

  const addButton = join && (
    <ActionButton
      variant="contained"
      color="primary"
      startIcon={<AddIcon />}
      onClick={() => setAdding(true)}
    >
      {t('addDevice.title')}
    </ActionButton>
  );

  return (
    <>
      {isShared && (
        <Notice
          tone="neutral"
          text={t('nodes.sharedNotice.title')}
          detail={t('nodes.sharedNotice.detail')}
        />
      )}
      {join && <EnrolmentsCard clusterName={clusterName} />}
      {inspect && !namespaces ? (
        <NodesTable
          clusterName={clusterName}
          onOpen={setOpened}
          isShared={isShared}
          addButton={addButton}
          onRetire={join ? setRetiring : undefined}
          onUpgrade={onUpgrade}
        />
      ) : (
        <RestrictedCard
          title={t('nodes.title')}
          reason={inspect ? 'namespacesOnly' : 'noInspect'}
          action={addButton}
        />
      )}
      {join && <JoinTokensCard clusterName={clusterName} />}
      {opened && (
        <NodeDrawer
          key={opened}
          clusterName={clusterName}
          node={opened}
          onUpgrade={onUpgrade}
          onClose={() => setOpened(undefined)}
        />
      )}
      {adding && (
        <AddDeviceDialog
          clusterName={clusterName}
          onClose={() => setAdding(false)}
        />
      )}
      {upgrading && (
        <UpgradeDeviceDialog
          {...upgrading}
          clusterName={clusterName}
          onClose={() => setUpgrading(undefined)}
        />
      )}
      {retiring && (
        <RetireDialog
          clusterName={clusterName}
          node={retiring}
          onClose={() => setRetiring(undefined)}
        />
      )}
    </>
  );
}

function NodesTab({ clusterName }: ClusterViewProps): JSX.Element {
  const { t } = useTranslation();
  return (
    <TabGate clusterName={clusterName} title={t('nodes.title')}>
      {permissions => (
        <Nodes clusterName={clusterName} permissions={permissions} />
      )}
    </TabGate>
  );
}

export function NodesContent(): JSX.Element {
  return <EntityCluster view={NodesTab} />;
}
