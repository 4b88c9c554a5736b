import { type EdgeCluster, isAsleep } from '../model/EdgeCluster';

// An admission counts for this long, which covers the time until the cluster's status shows it.
const ADMISSION_MS = 60_000;

/** A change by the platform team, on its way to the clusters of one host. */
export interface Rollout {
  /** Rollouts with the same value share one batch. */
  batch: string;
  revision: string;
  batchSize: number;
  peers: EdgeCluster[];
  /** The revision that a peer's status shows it trying, if any. */
  trying(peer: EdgeCluster): string | undefined;
  hasFailed(peer: EdgeCluster): boolean;
  /** An earlier failure still halts the rollout, although no peer shows that failure now. */
  wasHalted: boolean;
  /** A further rule on starting beside the revisions that are being tried. */
  mayJoin?(revisions: string[]): boolean;
}

export type Turn =
  | { state: 'Admitted' | 'Waiting' }
  | { state: 'Halted'; failedOn?: EdgeCluster };

/** A cluster that sleeps or is being deleted gives up its place in the batch. */
export function takesPart(cluster: EdgeCluster): boolean {
  return !isAsleep(cluster) && !cluster.metadata.deletionTimestamp;
}

/**
 * Lets a change of config or of an add-on reach a few clusters at a time, and no more once it has failed on one.
 * The clusters' statuses are its record, so it carries on where it was after a restart.
 */
export class RolloutGate {
  private readonly admitted = new Map<
    string,
    { revision: string; at: number }
  >();

  admit(name: string, rollout: Rollout): Turn {
    const { batch, revision, peers } = rollout;
    for (const [key, { at }] of this.admitted) {
      if (Date.now() - at > ADMISSION_MS) {
        this.admitted.delete(key);
      }
    }
    const places = new Map(
      peers.filter(takesPart).flatMap(peer => {
        const peerName = peer.metadata.name;
        const tried =
          this.admitted.get(`${peerName} ${batch}`)?.revision ??
          rollout.trying(peer);
        return tried ? [[peerName, tried]] : [];
      }),
    );
    if (places.has(name)) {
      return { state: 'Admitted' };
    }
    const failedOn = peers.find(rollout.hasFailed);
    if (failedOn || rollout.wasHalted) {
      return { state: 'Halted', failedOn };
    }
    if (
      places.size >= rollout.batchSize ||
      rollout.mayJoin?.([...places.values()]) === false
    ) {
      return { state: 'Waiting' };
    }
    this.admitted.set(`${name} ${batch}`, { revision, at: Date.now() });
    return { state: 'Admitted' };
  }

  /** Ends an admission, once the cluster's status shows it or the cluster has finished. */
  release(name: string, batch: string): void {
    this.admitted.delete(`${name} ${batch}`);
  }
}
