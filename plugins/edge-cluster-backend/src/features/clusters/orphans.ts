import { normalizeOwner } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { Host } from '../../hosts/Host';
import {
  isKubeError,
  KubeApiError,
  ignoreStatus,
} from '../../kube/KubeApiError';
import { Kinds, type KubeObject } from '../../kube/objects';
import { FINALIZER, memberOf, type EdgeCluster } from '../../model/EdgeCluster';
import { OWNER_NAME_ANNOTATION, OWNER_UID_ANNOTATION } from '../../model/names';
import { readRecord, type ClusterRecord } from '../controlplane/clusterRecord';
import type { ClusterWriter } from '../../engine/ClusterWriter';
import type { HostObjects } from '../../engine/HostObjects';

// Deleting the CRD or the system namespace deletes every cluster's object, and names no cluster.
// So such a cluster runs on as an orphan, and gets a new object from its record.

interface Orphan {
  namespace: KubeObject;
  record: ClusterRecord;
}

/** Whether the host is removing all of the objects. It then refuses a new one, and says so. */
export async function isHostRemovingAll(
  host: Host,
  { metadata: { name }, spec }: EdgeCluster,
): Promise<boolean> {
  try {
    await host.client.create(host.clusterManifest({ name }, spec), true);
    return false;
  } catch (error) {
    if (isKubeError(error, 403, 405) && /terminat/.test(error.message)) {
      return true;
    }
    // The host judges the object itself only once it has found the CRD and the namespace in order.
    if (
      error instanceof KubeApiError &&
      [400, 403, 409, 422].includes(error.httpCode) &&
      !/cannot create/.test(error.message)
    ) {
      return false;
    }
    throw error;
  }
}

async function orphansOn(
  host: Host,
  objects: HostObjects,
  only?: string,
): Promise<Orphan[]> {
  const orphans: Orphan[] = [];
  for (const cached of await objects.list(Kinds.Namespace, '')) {
    const { [OWNER_NAME_ANNOTATION]: name = '', [OWNER_UID_ANNOTATION]: uid } =
      cached.metadata.annotations ?? {};
    const owner = host.cached(name);
    // One that has been given to a new object is an orphan until that has its status.
    const isOwned =
      owner && owner.metadata.uid === uid && owner.status?.acceptedSpec;
    const record =
      (only ?? name) === name &&
      !isOwned &&
      !cached.metadata.deletionTimestamp &&
      (await readRecord(cached.metadata.name, objects));
    if (
      record &&
      record.name === name &&
      record.systemNamespace === host.config.namespace
    ) {
      // The cache may not show yet that a cluster which was deleted has taken its namespace along.
      const namespace = await objects.client.get(
        Kinds.Namespace,
        cached.metadata,
      );
      if (namespace && !namespace.metadata.deletionTimestamp) {
        orphans.push({ namespace, record });
      }
    }
  }
  return orphans;
}

/** Makes an object for each orphan that has none. */
export async function recreateObjects(
  host: Host,
  objects: HostObjects,
): Promise<void> {
  for (const {
    namespace,
    record: { name, annotations, spec },
  } of await orphansOn(host, objects)) {
    const rival = host.cached(name);
    if (!rival) {
      await ignoreStatus(
        409,
        objects.client.create(
          host.clusterManifest(
            { name, annotations, finalizers: [FINALIZER] },
            spec,
          ),
        ),
      );
    } else if (rival.status?.acceptedSpec) {
      host.logger.warn(
        `The cluster in ${namespace.metadata.name} has no object, and another has its name. It is taken up once that one is deleted.`,
        { cluster: name },
      );
    }
  }
}

/** Gives a new object the orphan of its name and owner, if there is one. */
export async function takeUpOrphan(
  cluster: EdgeCluster,
  {
    host,
    objects,
    writer,
  }: { host: Host; objects: HostObjects; writer: ClusterWriter },
): Promise<EdgeCluster> {
  const { metadata, spec, status } = cluster;
  const orphans =
    status?.acceptedSpec || memberOf(cluster)
      ? []
      : await orphansOn(host, objects, metadata.name);
  const orphan = orphans.find(
    ({ record }) =>
      normalizeOwner(record.spec.owner) === normalizeOwner(spec.owner),
  );
  if (!orphan) {
    return cluster;
  }
  const { namespace, record } = orphan;
  // An object that was applied from a copy lacks the revocations.
  const annotated = await host.annotate(cluster, record.annotations);
  if (!annotated) {
    throw new Error(
      'the object has changed while its cluster was being taken up',
    );
  }
  await objects.patch(Kinds.Namespace, namespace.metadata, {
    metadata: {
      resourceVersion: namespace.metadata.resourceVersion,
      annotations: { [OWNER_UID_ANNOTATION]: metadata.uid },
    },
  });
  return writer.remember(annotated, {
    ...record.status,
    namespace: namespace.metadata.name,
  });
}
