import type { EdgeCluster } from '../../../model/EdgeCluster';
import { backoffMs, sleep } from '../../../util/timing';
import { Announcers, Notice, notifyOwners } from '../../../engine/announce';

// With the pauses below, the tries span about an hour.
const TRIES = 22;
const FIRST_PAUSE_MS = 1_000;
const MAX_PAUSE_MS = 300_000;
const MAX_WAITING = 10_000;

/** Tells owners of their clusters' health, and tries again until Backstage takes the notification or `signal` aborts. */
export class HealthNotifier {
  /** The notice that is being sent for each cluster, by UID, oldest first. */
  private readonly waiting = new Map<string, AbortController>();

  constructor(
    private readonly announcers: Announcers,
    private readonly signal: AbortSignal,
  ) {}

  /** Takes the place of an earlier notice for the cluster that has not been taken yet. */
  tell(cluster: EdgeCluster, notice: Notice): void {
    const { uid } = cluster.metadata;
    this.drop(uid);
    if (this.waiting.size >= MAX_WAITING) {
      const [oldest] = this.waiting.keys();
      this.drop(oldest);
    }
    const sending = new AbortController();
    this.waiting.set(uid, sending);
    void this.send(cluster, notice, sending.signal).then(() => {
      if (this.waiting.get(uid) === sending) {
        this.waiting.delete(uid);
      }
    });
  }

  private drop(uid: string): void {
    this.waiting.get(uid)?.abort();
    this.waiting.delete(uid);
  }

  private async send(
    cluster: EdgeCluster,
    notice: Notice,
    dropped: AbortSignal,
  ): Promise<void> {
    const signal = AbortSignal.any([this.signal, dropped]);
    for (let tries = 1; !signal.aborted; tries++) {
      const isTaken = await notifyOwners(this.announcers, cluster, notice);
      if (isTaken || tries === TRIES) {
        return;
      }
      await sleep(backoffMs(tries, FIRST_PAUSE_MS, MAX_PAUSE_MS), signal);
    }
  }
}
