import type { ClusterSpec } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { Settings } from '../../../config/readSettings';
import type { Host } from '../../../hosts/Host';
import {
  clusterId,
  EdgeCluster,
  WARM_SOURCE_ANNOTATION,
  WarmSource,
} from '../../../model/EdgeCluster';
import {
  CLAIM_ANNOTATION,
  isClaimable,
  PoolClaim,
  poolClaimOn,
  poolShapeOf,
} from '../../../model/warmClusters';
import { errorMessage } from '../../../util/errorMessage';
import { CONFLICT, retryOnConflict } from '../../../util/retryOnConflict';
import { controlPlaneShape } from './Pool';

/**
 * The request's half of a pool claim: it marks a warm cluster as taken for a new cluster's name. The write is
 * conditional on the resourceVersion, so only one request gets each warm cluster. poolClaim.ts has the controller's half.
 */
export class WarmPools {
  /** For each warm cluster that this replica is taking, by UID, the new cluster's name. Concurrent requests then try different ones. */
  private readonly takenFor = new Map<string, string>();
  /** A request that is sent twice shares one pool claim, because either copy may be the one that creates the cluster. */
  private readonly underWay = new Map<
    string,
    Promise<WarmSource | undefined>
  >();

  constructor(private readonly settings: Settings) {}

  /** Whether `take` would now find a warm cluster. */
  hasWarmClusterFor(host: Host, name: string, spec: ClusterSpec): boolean {
    const shape = this.shapeFor(host, spec);
    return Boolean(shape && this.next(host, name, shape));
  }

  /** Takes a warm cluster, and returns the annotation that links the new cluster to it. Undefined if the new cluster must be built from nothing. */
  async take(
    host: Host,
    name: string,
    spec: ClusterSpec,
  ): Promise<Record<string, string> | undefined> {
    const shape = this.shapeFor(host, spec);
    if (!shape) {
      return undefined;
    }
    const key = `${host.name} ${name} ${shape}`;
    const taking =
      this.underWay.get(key) ??
      retryOnConflict(name, () => this.takeNext(host, name, shape))
        .catch(error => {
          host.logger.warn(
            `Cannot take a warm cluster: ${errorMessage(error)}`,
          );
          return undefined;
        })
        .finally(() => this.underWay.delete(key));
    this.underWay.set(key, taking);
    const source = await taking;
    return source && { [WARM_SOURCE_ANNOTATION]: JSON.stringify(source) };
  }

  /** Undefined if no warm cluster could serve the spec. */
  private shapeFor(host: Host, spec: ClusterSpec): string | undefined {
    return spec.fromBackup || spec.sleeping || host.warmClusters().length === 0
      ? undefined
      : controlPlaneShape(spec, this.settings, host.config);
  }

  private next(
    host: Host,
    name: string,
    shape: string,
  ): EdgeCluster | undefined {
    const all = host.warmClusters();
    const takenFor = (warm: EdgeCluster): string | undefined =>
      this.takenFor.get(warm.metadata.uid) ?? poolClaimOn(warm)?.for;
    // Only one of the requests for a name can succeed, and the others must not use up the pool.
    const isRepeat = all.some(
      warm => takenFor(warm) === name && !warm.metadata.deletionTimestamp,
    );
    return isRepeat
      ? undefined
      : all.find(
          warm =>
            poolShapeOf(warm) === shape && isClaimable(warm) && !takenFor(warm),
        );
  }

  private async takeNext(
    host: Host,
    name: string,
    shape: string,
  ): Promise<WarmSource | undefined | typeof CONFLICT> {
    const warm = this.next(host, name, shape);
    if (!warm) {
      return undefined;
    }
    const claim: PoolClaim = { for: name, at: new Date().toISOString() };
    const annotation = { [CLAIM_ANNOTATION]: JSON.stringify(claim) };
    this.takenFor.set(warm.metadata.uid, name);
    try {
      if (await host.annotate(warm, annotation)) {
        return { name: warm.metadata.name, id: clusterId(warm), for: name };
      }
      await host.refresh(warm);
      return CONFLICT;
    } finally {
      this.takenFor.delete(warm.metadata.uid);
    }
  }
}
