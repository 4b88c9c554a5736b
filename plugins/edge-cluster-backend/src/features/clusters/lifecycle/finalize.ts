import type { ReconcileContext } from '../../../engine/ReconcileContext';
import {
  type Done,
  DONE,
  isNotReady,
  type Result,
  resultOfError,
  stalled,
} from '../../../engine/results';
import { successorOf } from '../../../hosts/fleet';
import { Kinds } from '../../../kube/objects';
import { clusterNamespace, FINALIZER } from '../../../model/EdgeCluster';
import { hasDeparted, isArriving } from '../../../model/operations';
import { removeAllSecrets } from '../../access';
import {
  backUpBeforeDeletion,
  BackupContext,
  recordLastOwnership,
} from '../../backups';
import { saveRecord } from '../../controlplane';
import { isHostRemovingAll } from './orphans';
import { removeHostObjects } from './removeHostObjects';

/** Lets the object go, and leaves the cluster running as an orphan. */
export async function orphan({
  writer,
  objects,
}: ReconcileContext): Promise<Done> {
  if (writer.cluster.metadata.finalizers?.includes(FINALIZER)) {
    await saveRecord(writer.cluster, objects);
    await writer.removeFinalizer();
  }
  return DONE;
}

/** Removes all that the cluster owns on the host, and then lets its object go. */
export async function tearDown(context: BackupContext): Promise<Result> {
  const { writer, objects, hosts } = context;
  const { cluster } = writer;
  if (!cluster.metadata.finalizers?.includes(FINALIZER)) {
    return DONE;
  }
  const result = await removeAllSecrets({ ...context, cluster })
    .then(() => removeHostObjects(cluster, objects))
    .catch(resultOfError);
  // While the system namespace is being deleted, the backend may lose its account before the removal is seen to end.
  if (
    isNotReady(result) &&
    (result.error || !objects.isSystemNamespaceDeleted)
  ) {
    return result;
  }
  if (!successorOf(cluster, hosts)) {
    await recordLastOwnership(context, cluster);
  }
  await writer.removeFinalizer();
  return DONE;
}

/** Decides what becomes of a cluster whose object is being deleted: it is kept, or it is backed up and removed. */
export async function finalize(context: BackupContext): Promise<Result> {
  const { writer, objects, host, hosts, runtime } = context;
  const { cluster } = writer;
  if (!cluster.metadata.finalizers?.includes(FINALIZER)) {
    return DONE;
  }
  const namespace = await objects.find(Kinds.Namespace, {
    name: clusterNamespace(cluster),
  });
  const isWhole = namespace && !namespace.metadata.deletionTimestamp;
  if (isWhole && (await isHostRemovingAll(host, cluster))) {
    return orphan(context);
  }
  if (cluster.spec.deletionProtection) {
    return stalled(
      'DeletionProtected',
      'The object has been deleted on the host, but the cluster is protected and keeps its data. Set deletionProtection to false, with acceptLoss, to let it go.',
    );
  }
  runtime.forgetTenant();
  // When another object has the cluster, a backup of this stale copy must not become the newest.
  const isStaleCopy =
    isArriving(cluster) || hasDeparted(cluster) || successorOf(cluster, hosts);
  const backup = isStaleCopy ? DONE : await backUpBeforeDeletion(context);
  if (isNotReady(backup)) {
    return backup;
  }
  runtime.close();
  return tearDown(context);
}
