import { EntityInfoCard } from '@backstage/plugin-catalog-react';
import { useCluster } from '../../hooks/useCluster';
import { WakeButton } from '../controls/WakeButton';
import { sleepObstacle } from './Obstacle';
import { ObstacleView } from './ObstacleView';
import { PermissionGate, type PermissionGateProps } from './PermissionGate';

/** Mounts a tab only for a cluster that is awake, so that nothing in it polls one that sleeps. */
export function TabGate(props: PermissionGateProps): JSX.Element {
  const obstacle = sleepObstacle(useCluster());
  return (
    <PermissionGate {...props}>
      {permissions =>
        obstacle ? (
          <EntityInfoCard title={props.title}>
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
