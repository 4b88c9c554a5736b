import { normalizeOwner } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { transferNamespace } from '../../../engine/clusterNamespace';
import type { Host } from '../../../hosts/Host';
import {
  isKubeError,
  KubeApiError,
  ignoreStatus,
} from '../../../kube/KubeApiError';
import { Kinds, type KubeObject } from '../../../kube/objects';
import {
  FINALIZER,
  warmSourceOf,
  type EdgeCluster,
} from '../../../model/EdgeCluster';
import {
  OWNER_NAME_ANNOTATION,
  OWNER_UID_ANNOTATION,
} from '../../../model/names';
import { ClusterRecord, readRecord } from '../../controlplane';
import type { HostObjects } from '../../../engine/HostObjects';
import type { ReconcileContext } from '../../../engine/ReconcileContext';

// Deleting the CRD or the system namespace deletes every cluster's object, and names no cluster.
// So such a cluster runs on as an orphan, and gets a new object from its record.

interface Orphan {
  namespace: KubeObject;
  record: ClusterRecord;
}

/** Whether the host is deleting the CRD or the system namespace. A dry run of a create then fails, and says so. */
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
    // A namespace that has been given to a new object is still an orphan until that object has its status.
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

/** Gives a new object the orphan that has its name and its owner, if there is one. */
export async function adoptOrphan({
  host,
  objects,
  writer,
}: ReconcileContext): Promise<void> {
  const { metadata, spec, status } = writer.cluster;
  const orphans =
    status?.acceptedSpec || warmSourceOf(writer.cluster)
      ? []
      : await orphansOn(host, objects, metadata.name);
  const orphan = orphans.find(
    ({ record }) =>
      normalizeOwner(record.spec.owner) === normalizeOwner(spec.owner),
  );
  if (!orphan) {
    return;
  }
  const { namespace, record } = orphan;
  // An object that was applied from a saved copy lacks the revocations, which are annotations.
  if (!(await writer.annotate(record.annotations))) {
    throw new Error(
      'the object has changed while its cluster was being taken up',
    );
  }
  await transferNamespace(objects, namespace, writer.cluster);
  await writer.checkpoint({
    ...record.status,
    namespace: namespace.metadata.name,
  });
}
