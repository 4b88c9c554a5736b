import { useTranslationRef } from '@backstage/core-plugin-api/alpha';
import type { ClusterPermissions } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import AddIcon from '@material-ui/icons/Add';
import { useState } from 'react';
import { edgeClusterTranslationRef } from '../../translation';
import { ActionButton } from '../../components/common/ActionButton';
import {
  EntityCluster,
  type ClusterViewProps,
} from '../../components/common/EntityCluster';
import { TabGate } from '../../components/states/TabGate';
import { RestrictedCard } from '../../components/states/RestrictedCard';
import { AddDeviceDialog } from './AddDeviceDialog';
import { JoinTokensCard } from './JoinTokensCard';
import { NodeDrawer } from './NodeDrawer';
import { NodesTable } from './NodesTable';
import { RetireDialog } from './RetireDialog';

// The dialogs live here, so that no refresh of the table can take one away.
function Nodes(props: {
  clusterName: string;
  permissions: ClusterPermissions;
}): JSX.Element {
  const { clusterName } = props;
  const { inspect, namespaces, join } = props.permissions;
  const { t } = useTranslationRef(edgeClusterTranslationRef);
  const [opened, setOpened] = useState<string>();
  const [adding, setAdding] = useState(false);
  const [retiring, setRetiring] = useState<string>();
  const [revision, setRevision] = useState(0);
  const refresh = (): void => setRevision(old => old + 1);

  function closeDialog(): void {
    setAdding(false);
    setRetiring(undefined);
    refresh();
  }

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
      {inspect && !namespaces ? (
        <NodesTable
          clusterName={clusterName}
          revision={revision}
          onOpen={setOpened}
          addButton={addButton}
          onRetire={join ? setRetiring : undefined}
        />
      ) : (
        <RestrictedCard
          title={t('nodes.title')}
          reason={inspect ? 'namespacesOnly' : 'noInspect'}
          action={addButton}
        />
      )}
      {join && (
        <JoinTokensCard
          clusterName={clusterName}
          revision={revision}
          onRevoked={refresh}
        />
      )}
      {opened && (
        <NodeDrawer
          clusterName={clusterName}
          node={opened}
          onClose={() => setOpened(undefined)}
        />
      )}
      {adding && (
        <AddDeviceDialog clusterName={clusterName} onClose={closeDialog} />
      )}
      {retiring && (
        <RetireDialog
          clusterName={clusterName}
          node={retiring}
          onClose={closeDialog}
        />
      )}
    </>
  );
}

function NodesTab({ clusterName }: ClusterViewProps): JSX.Element {
  const { t } = useTranslationRef(edgeClusterTranslationRef);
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
