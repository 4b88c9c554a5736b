import type { AddonStatus } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { LRUCache } from 'lru-cache';
import { RolloutGate } from '../../../engine/RolloutGate';
import type { Host } from '../../../hosts/Host';
import { clusterId, EdgeCluster } from '../../../model/EdgeCluster';

// A failure is remembered for this long, which covers the time until a waiting cluster's status shows the halt.
const FAILURE_MS = 10 * 60_000;

type Halt = NonNullable<AddonStatus['halted']>;

function partIn(
  { status }: EdgeCluster,
  rollout: string,
): AddonStatus | undefined {
  return status?.addons?.find(addon => addon.rollout === rollout);
}

/** Describes the upgrade of an add-on to the rollout gate. */
export class AddonRollouts {
  private readonly gate = new RolloutGate();
  private readonly failures = new LRUCache<string, Halt>({
    max: 1_000,
    ttl: FAILURE_MS,
  });

  constructor(
    private readonly host: Host,
    private readonly batchSize: number,
  ) {}

  /** Undefined if the cluster may go ahead now. Otherwise its status must show why it waits. */
  admit(
    cluster: string,
    rollout: string,
  ): Pick<AddonStatus, 'message' | 'halted'> | undefined {
    const peers = this.host.clusters.list();
    const deleted = this.deletedAfterFailing(peers, rollout);
    const turn = this.gate.admit(cluster, {
      batch: rollout,
      revision: rollout,
      batchSize: this.batchSize,
      peers,
      trying: peer => partIn(peer, rollout)?.rollout,
      hasFailed: peer => partIn(peer, rollout)?.phase === 'Failed',
      wasHalted: Boolean(deleted),
    });
    if (turn.state === 'Halted') {
      const { failedOn } = turn;
      const where = failedOn
        ? `the cluster ${failedOn.metadata.name}`
        : 'a cluster that is gone';
      return {
        message: `Its upgrade is halted, since it failed on ${where}.`,
        halted: failedOn ? { rollout, by: clusterId(failedOn) } : deleted,
      };
    }
    return turn.state === 'Waiting'
      ? { message: 'Its upgrade waits for other clusters to go first.' }
      : undefined;
  }

  fail(cluster: EdgeCluster, rollout: string): void {
    this.failures.set(`${cluster.metadata.name} ${rollout}`, {
      rollout,
      by: clusterId(cluster),
    });
  }

  finish(cluster: string, rollout: string): void {
    this.gate.release(cluster, rollout);
    this.failures.delete(`${cluster} ${rollout}`);
  }

  /** Deleting the cluster on which an upgrade failed must not send the upgrade on to the next cluster. */
  private deletedAfterFailing(
    clusters: EdgeCluster[],
    rollout: string,
  ): Halt | undefined {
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
    );
  }
}
