import {
  type Rollout,
  RolloutGate,
  takesPart,
} from '../../../engine/RolloutGate';
import { hasCondition } from '../../../kube/objects';
import type { EdgeCluster } from '../../../model/EdgeCluster';

export interface Refusal {
  reason: 'RolloutWaiting' | 'RolloutHalted';
  message: string;
  /** The UID of the cluster on which the change has failed. */
  haltedBy?: string;
}

function isUnderWay(cluster: EdgeCluster | undefined): boolean {
  return Boolean(cluster?.status?.config?.awaits && takesPart(cluster));
}

function hasFailed(cluster: EdgeCluster | undefined): boolean {
  return isUnderWay(cluster) && hasCondition(cluster ?? {}, 'Stalled');
}

/** Describes a change of a profile's config to the rollout gate. One cluster tries it first, alone. */
export class ConfigRollouts {
  private readonly gate = new RolloutGate();
  /** The profile of each cluster that has been refused, in the order of their turns. */
  private readonly refused = new Map<string, string | undefined>();

  constructor(
    private readonly clusters: () => EdgeCluster[],
    private readonly batchSize: number,
    private readonly wake: (name: string) => void,
  ) {}

  /** If it is the cluster's turn, runs `checkpoint`, which must put the rollout in the cluster's status. */
  async admit(
    cluster: EdgeCluster,
    revision: string,
    checkpoint: () => Promise<void>,
  ): Promise<Refusal | undefined> {
    const { name } = cluster.metadata;
    const rollout = this.rolloutFor(cluster, revision);
    const turn = this.gate.admit(name, rollout);
    if (turn.state === 'Admitted') {
      this.refused.delete(name);
      await checkpoint().finally(() => this.gate.release(name, rollout.batch));
      return undefined;
    }
    this.refused.set(name, cluster.spec.profile);
    if (turn.state !== 'Halted') {
      return {
        reason: 'RolloutWaiting',
        message:
          'A change by the platform team waits for other clusters to go first.',
      };
    }
    const failed = turn.failedOn?.metadata;
    const where = failed ? `the cluster ${failed.name}` : 'another cluster';
    return {
      reason: 'RolloutHalted',
      haltedBy: failed?.uid ?? cluster.status?.config?.halted?.by,
      message: `A change by the platform team is halted, since it failed on ${where}. This cluster keeps its earlier configuration.`,
    };
  }

  /** Wakes the refused clusters whose turn may have come, or whose rollout has been halted. */
  onClusterChange(before?: EdgeCluster, after?: EdgeCluster): void {
    if (before && !after) {
      this.refused.delete(before.metadata.name);
    }
    const hasHaltChanged = hasFailed(before) !== hasFailed(after);
    if (hasHaltChanged || (isUnderWay(before) && !isUnderWay(after))) {
      [...this.refused]
        .filter(([, profile]) => profile === before?.spec.profile)
        .slice(0, hasHaltChanged ? Infinity : this.batchSize)
        .forEach(([name]) => {
          this.refused.delete(name);
          this.wake(name);
        });
    }
  }

  private rolloutFor({ spec, status }: EdgeCluster, revision: string): Rollout {
    const peers = this.clusters().filter(
      peer => peer.spec.profile === spec.profile,
    );
    const settled = peers.filter(
      peer => peer.status?.config && !peer.status.config.awaits,
    );
    // Revisions differ by version and by whether there are workers, so each revision is first tried alone.
    const proven = new Set(
      settled
        .filter(peer => hasCondition(peer, 'ControllersReady'))
        .map(peer => peer.status?.config?.revision),
    );
    const { halted } = status?.config ?? {};
    const hasRecovered = settled.some(peer => peer.metadata.uid === halted?.by);
    return {
      batch: String(spec.profile),
      revision,
      batchSize: this.batchSize,
      peers,
      trying: peer =>
        isUnderWay(peer) ? peer.status?.config?.revision : undefined,
      hasFailed,
      // Deleting the cluster on which the change failed must not send the change on to the next cluster.
      wasHalted:
        halted?.revision === revision && !proven.has(revision) && !hasRecovered,
      mayJoin: others =>
        proven.has(revision) || others.every(other => proven.has(other)),
    };
  }
}
