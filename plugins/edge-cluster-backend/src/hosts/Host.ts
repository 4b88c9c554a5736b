import type { LoggerService } from '@backstage/backend-plugin-api';
import type { HostConfig } from '../config/hostSchema';
import { hostTransport } from '../kube/hostTransport';
import { ignoreStatus } from '../kube/KubeApiError';
import { KubeClient } from '../kube/KubeClient';
import { ObjectCache } from '../kube/ObjectCache';
import {
  Manifest,
  manifest,
  ManifestMetadata,
  type ObjectName,
  resourcePath,
} from '../kube/objects';
import { EDGE_CLUSTER, EdgeCluster } from '../model/EdgeCluster';
import { isWarm } from '../model/warmClusters';
import { errorMessage } from '../util/errorMessage';
import { Recent } from '../util/Recent';
import { readFacts, type HostFacts } from './HostFacts';
import { HostNetworkReader } from './HostNetwork';
import { discoverRanges } from './knownRanges';
import { identifyHost, prepareHost } from './prepareHost';

const RANGES_LIFE_MS = 5 * 60_000;

export interface HostListener {
  onClusterChange(
    before: EdgeCluster | undefined,
    after: EdgeCluster | undefined,
  ): void;
  /** Like `onClusterChange`, for the unclaimed clusters of warm pools, which no other event includes. */
  onWarmClusterChange?: HostListener['onClusterChange'];
  /** The host's clusters can be listed, for the first time or again. */
  onListed?(): void;
  /** The host's clusters can no longer be listed. */
  onLost?(): void;
}

/** Holds a host's warm clusters too, but leaves them out of `list`. */
class ClusterCache extends ObjectCache<EdgeCluster> {
  override list(): EdgeCluster[] {
    return this.all().filter(ifCluster);
  }
}

function ifCluster(object?: EdgeCluster): EdgeCluster | undefined {
  return object && !isWarm(object) ? object : undefined;
}

function ifWarm(object?: EdgeCluster): EdgeCluster | undefined {
  return object && isWarm(object) ? object : undefined;
}

/** One host cluster, and this replica's live copy of the clusters on it. */
export class Host {
  readonly name: string;
  readonly client: KubeClient;
  readonly clusters: ClusterCache;
  readonly network = new HostNetworkReader(this);
  /** The port that the host's own API servers listen on. */
  apiPort?: number;
  /** Why this replica cannot take part in the election, if it cannot. */
  leaseError?: Error;
  private readonly ranges = new Recent(() => discoverRanges(this.client));
  private readonly recentFacts = new Recent(() => readFacts(this.client));
  private readonly listeners = new Set<HostListener>();

  constructor(public config: HostConfig, readonly logger: LoggerService) {
    this.name = config.name;
    this.client = new KubeClient(hostTransport(config));
    this.clusters = new ClusterCache({
      client: this.client,
      type: EDGE_CLUSTER,
      namespace: config.namespace,
      beforeList: async client => {
        await prepareHost(client, config, logger);
        const { isOpenShift, apiPort } = await identifyHost(client);
        this.config = { ...config, isOpenShift };
        this.apiPort = apiPort;
      },
      trim: cluster => ({
        ...cluster,
        metadata: { ...cluster.metadata, managedFields: undefined },
      }),
      onChange: (before, after) => this.reportChange(before, after),
      onHealthChange: () => this.reportHealth(),
    });
  }

  /** Returns a function that ends the subscription. */
  subscribe(listener: HostListener): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  cached(name: string): EdgeCluster | undefined {
    return ifCluster(this.clusters.get(this.nameOf(name)));
  }

  warmCluster(name: string): EdgeCluster | undefined {
    return ifWarm(this.clusters.get(this.nameOf(name)));
  }

  warmClusters(): EdgeCluster[] {
    return this.clusters.all().filter(ifWarm);
  }

  /** Reads from the host, bypassing the cache. */
  async fetch(name: string): Promise<EdgeCluster | undefined> {
    const target = this.nameOf(name);
    return ifCluster(await this.client.get<EdgeCluster>(EDGE_CLUSTER, target));
  }

  /** Brings the cache's copy of an object up to date, if it still exists. */
  async refresh({ metadata }: EdgeCluster): Promise<void> {
    const object = await this.client.get<EdgeCluster>(EDGE_CLUSTER, metadata);
    if (object) {
      this.clusters.observe(object);
    }
  }

  /** The host's own pod and Service ranges, as far as they are known. */
  async addressRanges(): Promise<string[]> {
    const discovered = await this.ranges.get(RANGES_LIFE_MS);
    return [...this.config.addressRanges, ...discovered];
  }

  /** Concurrent callers share one reading. */
  facts(maxAgeMs: number): Promise<HostFacts> {
    return this.recentFacts.get(maxAgeMs);
  }

  clusterPath(name: string): string {
    return resourcePath(EDGE_CLUSTER, this.nameOf(name));
  }

  /** Sets annotations, and removes those that are null. Undefined if the object has changed since it was read. */
  async annotate(
    { metadata: { name, resourceVersion } }: EdgeCluster,
    annotations: Record<string, string | null>,
  ): Promise<EdgeCluster | undefined> {
    const patched = await ignoreStatus(
      409,
      this.client.patch<EdgeCluster>(this.clusterPath(name), {
        metadata: { resourceVersion, annotations },
      }),
    );
    if (patched) {
      this.clusters.observe(patched);
    }
    return patched;
  }

  clusterManifest(
    metadata: ManifestMetadata,
    spec: EdgeCluster['spec'],
  ): Manifest {
    const { namespace } = this.config;
    return manifest(EDGE_CLUSTER, { ...metadata, namespace }, { spec });
  }

  private nameOf(name: string): ObjectName {
    return { name, namespace: this.config.namespace };
  }

  private reportChange(before?: EdgeCluster, after?: EdgeCluster): void {
    for (const listener of this.listeners) {
      if (ifCluster(before) ?? ifCluster(after)) {
        listener.onClusterChange(ifCluster(before), ifCluster(after));
      }
      if (ifWarm(before) ?? ifWarm(after)) {
        listener.onWarmClusterChange?.(ifWarm(before), ifWarm(after));
      }
    }
  }

  private reportHealth(): void {
    const { error } = this.clusters;
    if (error) {
      this.logger.warn(
        `Cannot list the clusters on the host: ${errorMessage(error)}`,
      );
      this.listeners.forEach(listener => listener.onLost?.());
    } else {
      this.logger.info('Watching the clusters on the host');
      this.listeners.forEach(listener => listener.onListed?.());
    }
  }
}
