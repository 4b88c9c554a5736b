import { Kinds } from '../../kube/objects';
import {
  clusterNamespace,
  FINALIZER,
  type EdgeCluster,
} from '../../model/EdgeCluster';
import { hasDeparted, isArriving } from '../../model/operations';
import type { Backups } from '../backups/runs/Backups';
import { recordLastHolder } from '../backups/runs/recordHolder';
import type { ControllerParts } from '../../app/Builder';
import type { ClusterRuntime } from '../../engine/ClusterRuntime';
import { saveRecord } from '../controlplane/clusterRecord';
import type { ClusterWriter } from '../../engine/ClusterWriter';
import type { HostObjects } from '../../engine/HostObjects';
import { isHostRemovingAll } from './orphans';
import { resultOfError } from '../../engine/runSteps';
import { stalled, type NotReady } from '../../engine/Step';
import { successorOf } from '../backups/superseded';
import { tearDown } from './tearDown';
import type { WorkResult } from '../../engine/WorkQueue';

/** Decides what becomes of a cluster whose object is being deleted: it is kept, or backed up and removed. */
export class Deletion {
  constructor(
    private readonly parts: ControllerParts,
    private readonly objects: HostObjects,
    private readonly writer: ClusterWriter,
    private readonly backups: Backups,
  ) {}

  async finalize(
    cluster: EdgeCluster,
    runtime: ClusterRuntime,
  ): Promise<WorkResult> {
    if (!cluster.metadata.finalizers?.includes(FINALIZER)) {
      return {};
    }
    const namespace = await this.objects.find(Kinds.Namespace, {
      name: clusterNamespace(cluster),
    });
    const isWhole = namespace && !namespace.metadata.deletionTimestamp;
    if (isWhole && (await isHostRemovingAll(this.parts.host, cluster))) {
      return this.abandon(cluster);
    }
    if (cluster.spec.deletionProtection) {
      return this.report(
        cluster,
        stalled(
          'DeletionProtected',
          'The object has been deleted on the host, but the cluster is protected and keeps its data. Set deletionProtection to false, with acceptLoss, to let it go.',
        ),
      );
    }
    runtime.forgetTenant();
    // The backups are then another object's, and a stale copy must not become the newest.
    const { cluster: tended, wait } =
      isArriving(cluster) ||
      hasDeparted(cluster) ||
      successorOf(cluster, this.parts.hosts)
        ? { cluster, wait: undefined }
        : await this.backups.beforeDeletion(cluster, runtime);
    if (wait) {
      return this.report(tended, wait);
    }
    runtime.close();
    return this.tearDown(tended);
  }

  async tearDown(cluster: EdgeCluster): Promise<WorkResult> {
    if (!cluster.metadata.finalizers?.includes(FINALIZER)) {
      return {};
    }
    const result = await tearDown(cluster, this.objects).catch(async error => {
      await this.writer.report(cluster, resultOfError(error));
      throw error;
    });
    if (
      result.outcome === 'waiting' &&
      !this.objects.isSystemNamespaceDeleted
    ) {
      return this.report(cluster, result);
    }
    if (!successorOf(cluster, this.parts.hosts)) {
      await recordLastHolder(this.parts, cluster);
    }
    await this.writer.release(cluster);
    return {};
  }

  /** Lets the object go, and leaves the cluster running. */
  async abandon(cluster: EdgeCluster): Promise<WorkResult> {
    if (cluster.metadata.finalizers?.includes(FINALIZER)) {
      await saveRecord(cluster, this.objects);
      await this.writer.release(cluster);
    }
    return {};
  }

  private async report(
    cluster: EdgeCluster,
    cause: NotReady,
  ): Promise<WorkResult> {
    await this.writer.report(cluster, cause);
    return { againInMs: cause.recheckInMs };
  }
}
