import { EntityInfoCard } from '@backstage/plugin-catalog-react';
import type { ClusterPermissions } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { usePermissions } from '../../hooks/usePermissions';
import { obstacleOf } from './Obstacle';
import { ObstacleView } from './ObstacleView';

export interface PermissionGateProps {
  clusterName: string;
  /** Of the card that stands in until the permissions are known. */
  title: string;
  children(permissions: ClusterPermissions): JSX.Element;
}

/** Holds a tab back until it is known what the user may do, so that it offers and asks for nothing else. */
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
