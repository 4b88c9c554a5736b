import { EntityInfoCard } from '@backstage/plugin-catalog-react';
import {
  EntityCluster,
  type ClusterViewProps,
} from '../../../components/common/EntityCluster';
import { FailureNotice } from '../../../components/common/Notice';
import { obstacleOf } from '../../../components/states/Obstacle';
import { ObstacleView } from '../../../components/states/ObstacleView';
import { StaleNotice } from '../../../components/states/StaleNotice';
import { useCluster } from '../../../hooks/useCluster';
import { usePermissions } from '../../../hooks/usePermissions';
import { useTranslation } from '../../../translation';
import { OperationNotice } from '../../backups/OperationNotice';
import { ClusterControls } from '../controls';
import { ClusterFacts, Summary } from './ClusterFacts';
import { ExpiryNotice, OfflineNotice, PhaseNotice, Warnings } from './notices';
import { Stages } from './Stages';

function ClusterOverview({ clusterName }: ClusterViewProps): JSX.Element {
  const { t } = useTranslation();
  const polled = useCluster();
  const cluster = polled.value;
  const { value: permissions, failure } = usePermissions(clusterName);
  if (!cluster) {
    return (
      <EntityInfoCard title={t('overview.title')}>
        <ObstacleView {...obstacleOf(polled.failure)} />
      </EntityInfoCard>
    );
  }
  const { phase, operation, firstReadyAt } = cluster.status;
  const hasStages = phase !== 'Deleting' && !cluster.sleeping;
  const isUp = phase === 'Ready' || firstReadyAt !== undefined;
  return (
    <EntityInfoCard
      title={t('overview.title')}
      headerActions={
        permissions && (
          <ClusterControls cluster={cluster} permissions={permissions} />
        )
      }
    >
      <Summary cluster={cluster} permissions={permissions} />
      {!permissions && (
        <FailureNotice
          of={failure}
          tone="warning"
          text={t('overview.noPermissions')}
        />
      )}
      <StaleNotice of={polled} />
      <PhaseNotice cluster={cluster} mayWake={permissions?.update ?? false} />
      {phase !== 'Deleting' && (
        <>
          {operation && <OperationNotice operation={operation} />}
          <OfflineNotice cluster={cluster} />
          <ExpiryNotice cluster={cluster} />
          <Warnings cluster={cluster} />
        </>
      )}
      {hasStages && !isUp && <Stages cluster={cluster} open />}
      <ClusterFacts cluster={cluster} permissions={permissions} />
      {hasStages && isUp && <Stages cluster={cluster} open={false} />}
    </EntityInfoCard>
  );
}

export function OverviewCard(): JSX.Element {
  return <EntityCluster view={ClusterOverview} />;
}
