import {
  MissingAnnotationEmptyState,
  useEntity,
} from '@backstage/plugin-catalog-react';
import { CLUSTER_ANNOTATION } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { ComponentType } from 'react';
import { ClusterProvider } from '../../hooks/useCluster';
import { getClusterName } from '../../utils/annotation';

export interface ClusterViewProps {
  clusterName: string;
}

/** Shows `view` for the cluster that the current entity names. */
export function EntityCluster(props: {
  view: ComponentType<ClusterViewProps>;
}): JSX.Element {
  const name = getClusterName(useEntity().entity);
  if (!name) {
    return <MissingAnnotationEmptyState annotation={CLUSTER_ANNOTATION} />;
  }
  // The key keeps one cluster's rows and filters from showing under another.
  return (
    <ClusterProvider key={name} name={name}>
      <props.view clusterName={name} />
    </ClusterProvider>
  );
}
