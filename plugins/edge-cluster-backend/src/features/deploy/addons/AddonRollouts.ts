import type { AddonStatus } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { LRUCache } from 'lru-cache';
import type { Host } from '../../../hosts/Host';
import { clusterId, EdgeCluster } from '../../../model/EdgeCluster';

// Covers the time from a cluster's admission until its status shows it.
const ADMISSION_MS = 60_000;
// Covers the time from a failure until the status of a waiting cluster shows the halt.
const FAILURE_MS = 10 * 60_000;

function partIn(
  { status }: EdgeCluster,
  rollout: string,
): AddonStatus | undefined {
  return status?.addons?.find(addon => addon.rollout === rollout);
}

/**
 * Lets a changed add-on reach a host's clusters a few at a time, and no further once one has failed.
 * It goes by the clusters' statuses, so it carries on where it was after a restart.
 */
export class AddonRollouts {
  /** When each was admitted, by its name and the rollout. */
  private readonly admitted = new Map<string, number>();
  private readonly failures = new LRUCache<
    string,
    NonNullable<AddonStatus['halted']>
  >({ max: 1_000, ttl: FAILURE_MS });

  constructor(
    private readonly host: Host,
    private readonly batchSize: number,
  ) {}

  /** Undefined if the cluster may go ahead now. Otherwise its status must show why it waits. */
  admit(
    cluster: string,
    rollout: string,
  ): Pick<AddonStatus, 'message' | 'halted'> | undefined {
    const clusters = this.host.clusters.list();
    const underWay = this.underWay(clusters, rollout);
    if (underWay.has(cluster)) {
      return undefined;
    }
    const failed = clusters.find(
      each => partIn(each, rollout)?.phase === 'Failed',
    );
    const by = failed
      ? clusterId(failed)
      : this.deletedAfterFailing(clusters, rollout);
    if (by) {
      const where = failed
        ? `the cluster ${failed.metadata.name}`
        : 'a cluster that is gone';
      return {
        message: `Its upgrade is halted, since it failed on ${where}.`,
        halted: { rollout, by },
      };
    }
    if (underWay.size >= this.batchSize) {
      return { message: 'Its upgrade waits for other clusters to go first.' };
    }
    this.admitted.set(`${cluster} ${rollout}`, Date.now());
    return undefined;
  }

  fail(cluster: EdgeCluster, rollout: string): void {
    this.failures.set(`${cluster.metadata.name} ${rollout}`, {
      rollout,
      by: clusterId(cluster),
    });
  }

  finish(cluster: string, rollout: string): void {
    this.admitted.delete(`${cluster} ${rollout}`);
    this.failures.delete(`${cluster} ${rollout}`);
  }

  /** The names of the clusters that have a place in the batch. One that sleeps or is being deleted has none. */
  private underWay(clusters: EdgeCluster[], rollout: string): Set<string> {
    for (const [key, at] of this.admitted) {
      if (Date.now() - at > ADMISSION_MS) {
        this.admitted.delete(key);
      }
    }
    return new Set(
      clusters
        .filter(
          each =>
            !each.spec.sleeping &&
            !each.metadata.deletionTimestamp &&
            (partIn(each, rollout) ||
              this.admitted.has(`${each.metadata.name} ${rollout}`)),
        )
        .map(({ metadata }) => metadata.name),
    );
  }

  /** The id of such a cluster, if there is one. Its deletion must not let the change loose on the next. */
  private deletedAfterFailing(
    clusters: EdgeCluster[],
    rollout: string,
  ): string | undefined {
    const living = new Set(
      clusters
        .filter(({ metadata }) => !metadata.deletionTimestamp)
        .map(clusterId),
    );
    const recorded = clusters
      .flatMap(({ status }) => status?.addons ?? [])
      .flatMap(({ halted }) => halted ?? []);
    return [...recorded, ...this.failures.values()].find(
      halt => halt.rollout === rollout && !living.has(halt.by),
    )?.by;
  }
}
