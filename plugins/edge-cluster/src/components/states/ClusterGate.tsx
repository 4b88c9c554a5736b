import type { ReactNode } from 'react';
import { useCluster } from '../../hooks/useCluster';
import type { Polled } from '../../hooks/usePolled';
import { useTranslation } from '../../translation';
import { Notice } from '../common/Notice';
import { statusTone } from './adviceFor';
import { findObstacle } from './Obstacle';
import { ObstacleView } from './ObstacleView';
import { StaleNotice } from './StaleNotice';

export interface ClusterGateProps<Value> {
  content: Polled<Value>;
  children(value: Value): ReactNode;
}

/** Shows content that needs the cluster's API, or else the reason why it cannot. */
export function ClusterGate<Value>(
  props: ClusterGateProps<Value>,
): JSX.Element {
  const { content, children } = props;
  const { t } = useTranslation();
  const cluster = useCluster();
  const obstacle = findObstacle(cluster, content);
  if (obstacle) {
    return <ObstacleView {...obstacle} />;
  }
  const status = cluster.value?.status;
  return (
    <>
      {status && status.phase !== 'Ready' && (
        <Notice
          tone={statusTone(status)}
          text={t('states.notReady', { phase: status.phase })}
          detail={status.message}
        />
      )}
      <StaleNotice of={content} />
      {content.value !== undefined && children(content.value)}
    </>
  );
}
