import { useState } from 'react';
import { EntityCluster, type ClusterViewProps } from '../common/EntityCluster';
import { AddDeviceDialog } from './AddDeviceDialog';
import { JoinTokensCard } from './JoinTokensCard';
import { NodesTable } from './NodesTable';
import { RetireDialog } from './RetireDialog';

// The dialogs live here, so that no refresh of the table can take one away.
function Nodes({ clusterName }: ClusterViewProps): JSX.Element {
  const [adding, setAdding] = useState(false);
  const [retiring, setRetiring] = useState<string>();
  const [revision, setRevision] = useState(0);
  const refresh = (): void => setRevision(old => old + 1);

  function closeDialog(): void {
    setAdding(false);
    setRetiring(undefined);
    refresh();
  }

  return (
    <>
      <NodesTable
        clusterName={clusterName}
        revision={revision}
        onAdd={() => setAdding(true)}
        onRetire={setRetiring}
      />
      <JoinTokensCard
        clusterName={clusterName}
        revision={revision}
        onRevoked={refresh}
      />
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

export function NodesContent(): JSX.Element {
  return <EntityCluster view={Nodes} />;
}
