import type { Host } from '../../hosts/Host';

// Covers the time from a cluster's admission until its status shows it.
const ADMISSION_MS = 60_000;

/**
 * Lets a changed add-on reach a host's clusters a few at a time, and no further once one has failed.
 * It goes by the clusters' statuses, so it carries on where it was after a restart.
 */
export class Rollouts {
  private readonly admitted = new Map<
    string,
    { cluster: string; rollout: string; at: number }
  >();

  constructor(
    private readonly host: Host,
    private readonly batchSize: number,
  ) {}

  /** Undefined if the cluster may upgrade now, or else why it must wait. */
  admit(cluster: string, rollout: string): string | undefined {
    const underWay = new Set<string>();
    let failedOn: string | undefined;
    for (const { metadata, status } of this.host.clusters.list()) {
      const addon = metadata.deletionTimestamp
        ? undefined
        : status?.addons?.find(other => other.rollout === rollout);
      if (addon) {
        underWay.add(metadata.name);
        failedOn ??= addon.phase === 'Failed' ? metadata.name : undefined;
      }
    }
    for (const [key, admission] of this.admitted) {
      if (Date.now() - admission.at > ADMISSION_MS) {
        this.admitted.delete(key);
      } else if (admission.rollout === rollout) {
        underWay.add(admission.cluster);
      }
    }
    if (underWay.has(cluster)) {
      return undefined;
    }
    if (failedOn) {
      return `Its upgrade is halted, since it failed on the cluster ${failedOn}.`;
    }
    if (underWay.size >= this.batchSize) {
      return 'Its upgrade waits for other clusters to go first.';
    }
    this.admitted.set(`${cluster} ${rollout}`, {
      cluster,
      rollout,
      at: Date.now(),
    });
    return undefined;
  }

  finish(cluster: string, rollout: string): void {
    this.admitted.delete(`${cluster} ${rollout}`);
  }
}
