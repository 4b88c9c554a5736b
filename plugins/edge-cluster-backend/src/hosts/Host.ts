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
  resourcePath,
} from '../kube/objects';
import { EDGE_CLUSTER, EdgeCluster } from '../model/EdgeCluster';
import { isMember } from '../model/members';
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
  /** The same for a member of a warm pool, which is no cluster to anyone else. */
  onMemberChange?: HostListener['onClusterChange'];
  /** The host's clusters can be listed, for the first time or again. */
  onListed?(): void;
  /** They no longer can be. */
  onLost?(): void;
}

/** Its list leaves out the members of warm pools. */
export type ClusterCache = Pick<
  ObjectCache<EdgeCluster>,
  'error' | 'hasListed' | 'firstAttempt' | 'list' | 'observe' | 'run'
>;

function ifCluster(object: EdgeCluster | undefined): EdgeCluster | undefined {
  return object && !isMember(object) ? object : undefined;
}

function ifMember(object: EdgeCluster | undefined): EdgeCluster | undefined {
  return object && isMember(object) ? object : undefined;
}

function withoutMembers(objects: ObjectCache<EdgeCluster>): ClusterCache {
  return {
    get error(): Error | undefined {
      return objects.error;
    },
    get hasListed(): boolean {
      return objects.hasListed;
    },
    firstAttempt: objects.firstAttempt,
    list: () => objects.list().filter(ifCluster),
    observe: object => objects.observe(object),
    run: signal => objects.run(signal),
  };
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
  private readonly objects: ObjectCache<EdgeCluster>;
  private readonly ranges = new Recent(() => discoverRanges(this.client));
  private readonly recentFacts = new Recent(() => readFacts(this.client));
  private readonly listeners = new Set<HostListener>();

  constructor(public config: HostConfig, readonly logger: LoggerService) {
    this.name = config.name;
    this.client = new KubeClient(hostTransport(config));
    this.objects = new ObjectCache<EdgeCluster>({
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
    this.clusters = withoutMembers(this.objects);
  }

  /** Returns a function that ends the subscription. */
  subscribe(listener: HostListener): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  cached(name: string): EdgeCluster | undefined {
    return ifCluster(this.stored(name));
  }

  member(name: string): EdgeCluster | undefined {
    return ifMember(this.stored(name));
  }

  members(): EdgeCluster[] {
    return this.objects.list().filter(ifMember);
  }

  /** Reads past the cache. */
  async fetch(name: string): Promise<EdgeCluster | undefined> {
    return ifCluster(
      await this.client.get<EdgeCluster>(EDGE_CLUSTER, {
        name,
        namespace: this.config.namespace,
      }),
    );
  }

  /** Brings the cache's copy of an object up to date, if it still exists. */
  async refresh({ metadata }: EdgeCluster): Promise<void> {
    const object = await this.client.get<EdgeCluster>(EDGE_CLUSTER, metadata);
    if (object) {
      this.objects.observe(object);
    }
  }

  /** The host's own pod and Service ranges, as far as they are known. */
  async addressRanges(): Promise<string[]> {
    return [
      ...this.config.addressRanges,
      ...(await this.ranges.get(RANGES_LIFE_MS)),
    ];
  }

  /** Callers that come together share one reading. */
  facts(maxAgeMs: number): Promise<HostFacts> {
    return this.recentFacts.get(maxAgeMs);
  }

  clusterPath(name: string): string {
    return resourcePath(EDGE_CLUSTER, {
      name,
      namespace: this.config.namespace,
    });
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
    return manifest(
      EDGE_CLUSTER,
      { ...metadata, namespace: this.config.namespace },
      { spec },
    );
  }

  private stored(name: string): EdgeCluster | undefined {
    return this.objects.get({ name, namespace: this.config.namespace });
  }

  private reportChange(before?: EdgeCluster, after?: EdgeCluster): void {
    for (const listener of this.listeners) {
      if (ifCluster(before) ?? ifCluster(after)) {
        listener.onClusterChange(ifCluster(before), ifCluster(after));
      }
      if (ifMember(before) ?? ifMember(after)) {
        listener.onMemberChange?.(ifMember(before), ifMember(after));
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
