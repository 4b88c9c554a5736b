import { EntityInfoCard } from '@backstage/plugin-catalog-react';
import type { ClusterPermissions } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { usePermissions } from '../../hooks/usePermissions';
import { obstacleOf } from './Obstacle';
import { ObstacleView } from './ObstacleView';

export interface PermissionGateProps {
  clusterName: string;
  /** The title of the card that is shown until the permissions are known. */
  title: string;
  children(permissions: ClusterPermissions): JSX.Element;
}

/** Mounts a tab once the user's permissions are known, so that the tab offers and requests only what is allowed. */
export function PermissionGate(props: PermissionGateProps): JSX.Element {
  const { value, failure } = usePermissions(props.clusterName);
  if (value) {
    return props.children(value);
  }
  return (
    <EntityInfoCard title={props.title}>
      <ObstacleView {...obstacleOf(failure)} />
    </EntityInfoCard>
  );
}
