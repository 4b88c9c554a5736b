import { EntityInfoCard } from '@backstage/plugin-catalog-react';
import type { ClusterPermissions } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { ReactNode } from 'react';
import { useCluster } from '../../hooks/useCluster';
import { WakeButton } from './WakeButton';
import { sleepObstacle } from './Obstacle';
import { ObstacleView } from './ObstacleView';
import { PermissionGate, type PermissionGateProps } from './PermissionGate';

export interface TabGateProps extends PermissionGateProps {
  /** What stays on offer beside the title while the cluster sleeps. */
  action?(permissions: ClusterPermissions): ReactNode;
}

/** Mounts a tab only for a cluster that is awake, so that the tab never polls a sleeping cluster. */
export function TabGate(props: TabGateProps): JSX.Element {
  const obstacle = sleepObstacle(useCluster());
  return (
    <PermissionGate {...props}>
      {permissions =>
        obstacle ? (
          <EntityInfoCard
            title={props.title}
            headerActions={
              obstacle.kind !== 'loading' && props.action?.(permissions)
            }
          >
            <ObstacleView
              {...obstacle}
              wake={
                permissions.update && (
                  <WakeButton clusterName={props.clusterName} />
                )
              }
            />
          </EntityInfoCard>
        ) : (
          props.children(permissions)
        )
      }
    </PermissionGate>
  );
}
