import { randomBytes } from 'node:crypto';
import { HostChecker } from '../../hosts';
import type { Host } from '../../../hosts/Host';
import { ignoreStatus } from '../../../kube/KubeApiError';
import type { KubeClient } from '../../../kube/KubeClient';
import {
  EDGE_CLUSTER,
  EdgeCluster,
  FINALIZER,
} from '../../../model/EdgeCluster';
import { isClaimable, POOL_LABEL } from '../../../model/warmClusters';
import { roomNeedIn } from '../../controlplane';
import type { WorkResult } from '../../../engine/WorkQueue';
import { planPools } from './planPools';
import type { Pool } from './Pool';

const WHILE_SHORT_MS = 1_000;
const WHILE_UNREADY_MS = 30_000;

/** Keeps one host's pools at their sizes. */
export class PoolKeeper {
  private shortSince?: number;

  constructor(
    private readonly host: Host,
    private readonly client: KubeClient,
    private readonly pools: ReadonlyMap<string, Pool>,
    private readonly checker: HostChecker,
  ) {}

  async keep(): Promise<WorkResult> {
    const { host, shortSince } = this;
    const now = Date.now();
    const warmClusters = host.warmClusters();
    const { remove, refill, isShort } = planPools({
      pools: [...this.pools.values()],
      warmClusters,
      clusters: host.clusters.list(),
      roomNeed: roomNeedIn(host.clusters.list()),
      shortSince,
      now,
    });
    this.shortSince = isShort ? shortSince ?? now : undefined;
    for (const { warmCluster, why } of remove) {
      await this.remove(warmCluster, why);
    }
    // A warm cluster that cannot start would only be in other clusters' way.
    if (refill && !(await this.checker.failure({ spec: refill.spec }, false))) {
      await this.add(refill);
    }
    if (isShort) {
      return { againInMs: WHILE_SHORT_MS };
    }
    return warmClusters.every(isClaimable)
      ? {}
      : { againInMs: WHILE_UNREADY_MS };
  }

  private async add({ shape, spec }: Pool): Promise<void> {
    const metadata = {
      name: `warm-${randomBytes(6).toString('hex')}`,
      labels: { [POOL_LABEL]: shape },
      finalizers: [FINALIZER],
    };
    this.host.clusters.observe(
      await this.client.create<EdgeCluster>(
        this.host.clusterManifest(metadata, spec),
      ),
    );
  }

  /** Deletes a warm cluster only if it has not changed, since a request may be claiming it. */
  private async remove({ metadata }: EdgeCluster, why: string): Promise<void> {
    const { name, resourceVersion } = metadata;
    this.host.logger.info(`Removing the warm cluster ${name}, since ${why}`);
    await ignoreStatus(
      409,
      this.client.delete(EDGE_CLUSTER, metadata, { resourceVersion }),
    );
  }
}
