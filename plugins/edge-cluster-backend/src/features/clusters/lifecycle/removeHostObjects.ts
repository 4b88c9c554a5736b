import type {
  V1Namespace,
  V1PersistentVolume,
  V1StatefulSet,
} from '@kubernetes/client-node';
import { belongsTo, holdsPodsOf } from '../../../engine/clusterNamespace';
import { Kinds, Stored } from '../../../kube/objects';
import {
  clusterNamespace,
  EdgeCluster,
  podNamespaceOf,
} from '../../../model/EdgeCluster';
import { withLatestWarning } from '../../../engine/workloads/diagnose';
import { deleteSyncedPods } from '../../../engine/workloads/syncedPods';
import type { HostObjects } from '../../../engine/HostObjects';
import { DONE, type Result, waiting } from '../../../engine/results';

// Volumes are polled, since they have no label of ours to watch by.
const VOLUME_RECHECK_MS = 1_000;
const NAMESPACE_RECHECK_MS = 10_000;

async function deleteNamespace(
  objects: HostObjects,
  namespace: Stored<V1Namespace>,
): Promise<Result> {
  const { name, deletionTimestamp } = namespace.metadata;
  if (!deletionTimestamp) {
    await objects.client.delete(Kinds.Namespace, namespace.metadata);
    // The host waits five seconds before it empties a namespace, and the pods can stop meanwhile.
    for (const set of await objects.list<V1StatefulSet>(
      Kinds.StatefulSet,
      name,
    )) {
      await objects.client.delete(Kinds.StatefulSet, set.metadata);
    }
  }
  const blockers =
    namespace.status?.conditions
      ?.filter(({ status }) => status === 'True')
      .map(({ message }) => ` ${message}.`) ?? [];
  const message = `Waiting for the host to remove the namespace ${name}.${blockers.join(
    '',
  )}`;
  return {
    ...waiting('NamespaceTerminating', message),
    recheckInMs: NAMESPACE_RECHECK_MS,
  };
}

/** Removes all that a cluster owns. It is done only once the host shows none of it. */
export async function removeHostObjects(
  cluster: EdgeCluster,
  objects: HostObjects,
): Promise<Result> {
  const { client } = objects;
  const name = clusterNamespace(cluster);
  const names = [name, podNamespaceOf(name)];
  const [namespace, pods] = await Promise.all(
    names.map(each =>
      client.get<Stored<V1Namespace>>(Kinds.Namespace, { name: each }),
    ),
  );
  if (namespace && !belongsTo(namespace, cluster)) {
    return DONE;
  }
  // The pods' namespace goes first, so that no crash leaves it without the one that names its cluster.
  const podsLeft =
    pods && holdsPodsOf(pods, name) && (await deleteNamespace(objects, pods));
  const left = namespace && (await deleteNamespace(objects, namespace));
  if (podsLeft) {
    await deleteSyncedPods(client, pods.metadata.name);
  }
  if (left) {
    return left;
  }
  if (podsLeft) {
    // Without the first namespace, no event leads back to the cluster.
    return { ...podsLeft, recheckInMs: VOLUME_RECHECK_MS };
  }
  const { status, spec: wanted } = cluster;
  if (
    !status?.identityHash ||
    (status.acceptedSpec?.storage.ephemeral && !wanted.workers?.shared)
  ) {
    return DONE;
  }
  // A storage class that retains volumes is the platform team's choice to keep the data.
  const volume = (
    await client.list<Stored<V1PersistentVolume>>(Kinds.PersistentVolume)
  ).find(
    ({ spec }) =>
      names.includes(spec?.claimRef?.namespace ?? '') &&
      spec?.persistentVolumeReclaimPolicy === 'Delete',
  );
  if (!volume) {
    return DONE;
  }
  const result = waiting(
    'VolumeRemains',
    `Waiting for the host to remove the volume ${volume.metadata.name}.`,
  );
  return {
    ...(await withLatestWarning(client, volume, result)),
    recheckInMs: VOLUME_RECHECK_MS,
  };
}
