import type { Entity } from '@backstage/catalog-model';
import { CLUSTER_ANNOTATION } from '@edge-cluster/backstage-plugin-edge-cluster-common';

export function getClusterName(entity: Entity): string | undefined {
  return entity.metadata.annotations?.[CLUSTER_ANNOTATION]?.trim() || undefined;
}

/** Whether the entity names a cluster, and so gets the card and the tabs. @public */
export function isEdgeClusterAvailable(entity: Entity): boolean {
  return getClusterName(entity) !== undefined;
}
