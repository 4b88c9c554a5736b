import {
  ANNOTATION_LOCATION,
  ANNOTATION_ORIGIN_LOCATION,
  parseEntityRef,
  type ResourceEntity,
} from '@backstage/catalog-model';
import {
  type Cluster,
  CLUSTER_ANNOTATION,
  CLUSTER_RESOURCE_TYPE,
  clusterLocation,
  type IngressUrl,
  normalizeOwner,
  normalizeSystem,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { HOST_ANNOTATION, ID_ANNOTATION } from '../shared/entityMarks';

/** A cluster's Resource. It holds no status, so it changes only when the spec or a URL does. */
export function toEntity(
  cluster: Cluster,
  urls: IngressUrl[] = [],
): ResourceEntity {
  const { namespace, name } = parseEntityRef(cluster.entityRef);
  const location = clusterLocation(cluster.name);
  // Full references, because the catalog reads short ones in the entity's own namespace.
  const owner = normalizeOwner(cluster.owner) ?? cluster.owner;
  const system = cluster.system && normalizeSystem(cluster.system);
  return {
    apiVersion: 'backstage.io/v1alpha1',
    kind: 'Resource',
    metadata: {
      namespace,
      name,
      ...(cluster.description && { description: cluster.description }),
      ...(cluster.labels && { labels: cluster.labels }),
      ...(urls.length > 0 && {
        links: urls.map(({ name: title, url }) => ({ url, title })),
      }),
      annotations: {
        [ANNOTATION_LOCATION]: location,
        [ANNOTATION_ORIGIN_LOCATION]: location,
        [CLUSTER_ANNOTATION]: cluster.name,
        [ID_ANNOTATION]: cluster.id,
        [HOST_ANNOTATION]: cluster.host,
      },
    },
    spec: { type: CLUSTER_RESOURCE_TYPE, owner, ...(system && { system }) },
  };
}
