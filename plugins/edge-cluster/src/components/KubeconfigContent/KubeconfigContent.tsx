import { useApi } from '@backstage/core-plugin-api';
import { useTranslationRef } from '@backstage/core-plugin-api/alpha';
import { EntityInfoCard } from '@backstage/plugin-catalog-react';
import { useCallback } from 'react';
import { edgeClusterApiRef } from '../../api/edgeClusterApiRef';
import { usePolled } from '../../hooks/usePolled';
import { edgeClusterTranslationRef } from '../../translation';
import { EntityCluster, type ClusterViewProps } from '../common/EntityCluster';
import { ClusterGate } from '../states/ClusterGate';
import { KubeconfigForm } from './KubeconfigForm';

function KubeconfigCard({ clusterName }: ClusterViewProps): JSX.Element {
  const { t } = useTranslationRef(edgeClusterTranslationRef);
  const api = useApi(edgeClusterApiRef);
  const options = usePolled(
    useCallback(signal => api.getOptions({ signal }), [api]),
    { once: true },
  );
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
