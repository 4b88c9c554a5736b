import { Kinds, type KubeObject } from '../kube/objects';
import type { EdgeCluster } from '../model/EdgeCluster';
import {
  OWNER_NAME_ANNOTATION,
  OWNER_UID_ANNOTATION,
  PODS_OF_ANNOTATION,
} from '../model/names';
import { HostObjects } from './HostObjects';

export function belongsTo(
  namespace: KubeObject,
  cluster: EdgeCluster,
): boolean {
  return (
    namespace.metadata.annotations?.[OWNER_UID_ANNOTATION] ===
    cluster.metadata.uid
  );
}

/** Whether the backend made `pods` for the pods of the cluster in `namespace`. */
export function holdsPodsOf(pods: KubeObject, namespace: string): boolean {
  return pods.metadata.annotations?.[PODS_OF_ANNOTATION] === namespace;
}

/** Whether the namespace exists, is not terminating, and is this cluster's. */
export function isOwnNamespace(
  namespace: KubeObject | undefined,
  cluster: EdgeCluster,
): boolean {
  return Boolean(
    namespace &&
      !namespace.metadata.deletionTimestamp &&
      belongsTo(namespace, cluster),
  );
}

/** Makes a namespace this cluster's. Fails if the namespace has changed since it was read. */
export async function transferNamespace(
  objects: HostObjects,
  { metadata }: KubeObject,
  to: EdgeCluster,
): Promise<void> {
  const annotations = {
    [OWNER_UID_ANNOTATION]: to.metadata.uid,
    [OWNER_NAME_ANNOTATION]: to.metadata.name,
  };
  await objects.patch(Kinds.Namespace, metadata, {
    metadata: { resourceVersion: metadata.resourceVersion, annotations },
  });
}
