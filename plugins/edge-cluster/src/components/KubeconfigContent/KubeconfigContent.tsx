import { useTranslationRef } from '@backstage/core-plugin-api/alpha';
import { EntityInfoCard } from '@backstage/plugin-catalog-react';
import { useOptions } from '../../hooks/useOptions';
import { edgeClusterTranslationRef } from '../../translation';
import { EntityCluster, type ClusterViewProps } from '../common/EntityCluster';
import { ClusterGate } from '../states/ClusterGate';
import { KubeconfigForm } from './KubeconfigForm';

function KubeconfigCard({ clusterName }: ClusterViewProps): JSX.Element {
  const { t } = useTranslationRef(edgeClusterTranslationRef);
  const options = useOptions();
  return (
    <EntityInfoCard title={t('kubeconfig.title')}>
      <ClusterGate clusterName={clusterName} content={options}>
        {({ limits }) => (
          <KubeconfigForm clusterName={clusterName} limits={limits} />
        )}
      </ClusterGate>
    </EntityInfoCard>
  );
}

export function KubeconfigContent(): JSX.Element {
  return <EntityCluster view={KubeconfigCard} />;
}
