import { EntityInfoCard } from '@backstage/plugin-catalog-react';
import Typography from '@material-ui/core/Typography';
import { useCluster } from '../../../hooks/useCluster';
import { usePermissions } from '../../../hooks/usePermissions';
import { useTranslation } from '../../../translation';
import {
  EntityCluster,
  type ClusterViewProps,
} from '../../../components/common/EntityCluster';
import { Notice } from '../../../components/common/Notice';
import { OperationNotice } from '../../../components/common/OperationNotice';
import { StatusLabel } from '../../../components/common/StatusLabel';
import { phaseTone } from '../../../components/common/tones';
import { ClusterControls } from '../controls';
import { obstacleOf } from '../../../components/states/Obstacle';
import { ObstacleView } from '../../../components/states/ObstacleView';
import { StaleNotice } from '../../../components/states/StaleNotice';
import { ClusterFacts } from './ClusterFacts';
import { ExpiryNotice } from './ExpiryNotice';
import { PhaseNotice } from './PhaseNotice';
import { Stages } from './Stages';
import { Warnings } from './Warnings';

function ClusterOverview({ clusterName }: ClusterViewProps): JSX.Element {
  const { t } = useTranslation();
  const cluster = useCluster();
  const { value: permissions, failure } = usePermissions(clusterName);
  if (!cluster.value) {
    return (
      <EntityInfoCard title={t('overview.title')}>
        <ObstacleView {...obstacleOf(cluster.failure)} />
      </EntityInfoCard>
    );
  }
  const { status, sleeping } = cluster.value;
  const tone = phaseTone(status.phase);
  return (
    <EntityInfoCard
      title={t('overview.title')}
      headerActions={
        <Typography variant="subtitle2" component="div" role="status">
          <StatusLabel tone={tone}>{status.phase}</StatusLabel>
        </Typography>
      }
    >
      {permissions && (
        <ClusterControls cluster={cluster.value} permissions={permissions} />
      )}
      {!permissions && failure && (
        <Notice
          tone="warning"
          text={t('overview.noPermissions')}
          detail={failure.message}
        />
      )}
      <StaleNotice of={cluster} />
      <PhaseNotice
        cluster={cluster.value}
        mayWake={permissions?.update ?? false}
      />
      {status.phase !== 'Deleting' && (
        <>
          {status.operation && <OperationNotice operation={status.operation} />}
          <ExpiryNotice cluster={cluster.value} />
          <Warnings cluster={cluster.value} />
          {!sleeping && <Stages cluster={cluster.value} />}
        </>
      )}
      <ClusterFacts cluster={cluster.value} permissions={permissions} />
    </EntityInfoCard>
  );
}

export function OverviewCard(): JSX.Element {
  return <EntityCluster view={ClusterOverview} />;
}
