import { hasCondition } from '../../../kube/objects';
import type { EdgeCluster } from '../../../model/EdgeCluster';

export interface Refusal {
  reason: 'RolloutWaiting' | 'RolloutHalted';
  message: string;
  /** The UID of the cluster that it has failed on. */
  haltedBy?: string;
}

function isUnderWay(cluster: EdgeCluster | undefined): boolean {
  return Boolean(
    cluster?.status?.config?.awaits &&
      !cluster.metadata.deletionTimestamp &&
      !cluster.spec.sleeping,
  );
}

function hasFailed(cluster: EdgeCluster | undefined): boolean {
  return isUnderWay(cluster) && hasCondition(cluster ?? {}, 'Stalled');
}

/**
 * Lets changed config reach the clusters of a profile on one host: one first, then a few at a time,
 * and none once one has failed. It goes by their statuses, so it carries on where it was after a restart.
 */
export class ConfigRollouts {
  /** The revision of each cluster that is admitted, with a status that does not show it yet. */
  private readonly admitting = new Map<string, string>();
  /** The profile of each cluster that has been refused, in the order of their turns. */
  private readonly refused = new Map<string, string | undefined>();

  constructor(
    private readonly clusters: () => EdgeCluster[],
    private readonly batchSize: number,
    private readonly wake: (name: string) => void,
  ) {}

  /** Runs `record`, which must put the rollout in the cluster's status, if it is the cluster's turn. */
  async admit(
    cluster: EdgeCluster,
    revision: string,
    record: () => Promise<void>,
  ): Promise<Refusal | undefined> {
    const { name } = cluster.metadata;
    const refusal = this.refusal(cluster, revision);
    if (refusal) {
      this.refused.set(name, cluster.spec.profile);
      return refusal;
    }
    this.refused.delete(name);
    this.admitting.set(name, revision);
    await record().finally(() => this.admitting.delete(name));
    return undefined;
  }

  /** Wakes those whose answer may have changed. */
  onClusterChange(before?: EdgeCluster, after?: EdgeCluster): void {
    if (before && !after) {
      this.refused.delete(before.metadata.name);
    }
    const isNews = hasFailed(before) !== hasFailed(after);
    if (!isNews && !(isUnderWay(before) && !isUnderWay(after))) {
      return;
    }
    [...this.refused]
      .filter(([, profile]) => profile === before?.spec.profile)
      .slice(0, isNews ? Infinity : this.batchSize)
      .forEach(([name]) => {
        this.refused.delete(name);
        this.wake(name);
      });
  }

  private refusal(cluster: EdgeCluster, revision: string): Refusal | undefined {
    const peers = this.clusters().filter(
      ({ spec }) => spec.profile === cluster.spec.profile,
    );
    const failed = peers.find(hasFailed);
    // Revisions differ by version, and by whether there are workers, so each kind is tried alone first.
    const proven = new Set(
      peers
        .filter(
          peer =>
            !peer.status?.config?.awaits && hasCondition(peer, 'ServerReady'),
        )
        .map(({ status }) => status?.config?.revision),
    );
    const isProven = proven.has(revision);
    const { halted } = cluster.status?.config ?? {};
    const hasRecovered = peers.some(
      ({ metadata, status }) =>
        metadata.uid === halted?.by && status?.config && !status.config.awaits,
    );
    // Deleting the cluster that it failed on must not let it loose on the next.
    if (
      failed ||
      (halted?.revision === revision && !isProven && !hasRecovered)
    ) {
      return {
        reason: 'RolloutHalted',
        haltedBy: failed?.metadata.uid ?? halted?.by,
        message: `A change by the platform team is halted, since it failed on ${
          failed ? `the cluster ${failed.metadata.name}` : 'another cluster'
        }. This cluster keeps its earlier configuration.`,
      };
    }
    const underWay = peers.flatMap(
      peer =>
        this.admitting.get(peer.metadata.name) ??
        (isUnderWay(peer) ? peer.status?.config?.revision : undefined) ??
        [],
    );
    const mayTry = isProven || underWay.every(other => proven.has(other));
    return mayTry && underWay.length < this.batchSize
      ? undefined
      : {
          reason: 'RolloutWaiting',
          message:
            'A change by the platform team waits for other clusters to go first.',
        };
  }
}
