import {
  type IngressUrl,
  SYNCED_LABELS,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { Host } from '../../hosts/Host';
import type { Listener } from '../../kube/gateways';
import { ignoreStatus } from '../../kube/KubeApiError';
import { ObjectCache } from '../../kube/ObjectCache';
import { Kinds, type KubeObject } from '../../kube/objects';
import {
  clusterId,
  clusterNamespace,
  type EdgeCluster,
  podNamespaceOf,
} from '../../model/EdgeCluster';
import { errorMessage } from '../../util/errorMessage';
import { sameJson } from '../../util/json';
import { Recent } from '../../util/Recent';
import { sleep } from '../../util/timing';
import {
  type GatewayConfig,
  type ServedRoute,
  toServedRoute,
  urlsOf,
} from './routeUrls';

const labelSelector = `${SYNCED_LABELS.synced}=true`;
// The backend may read a Gateway, but not watch it.
const GATEWAY_POLL_MS = 30_000;
const GATEWAY_LIFE_MS = 5_000;

function routesNamespace(cluster: EdgeCluster): string {
  return podNamespaceOf(clusterNamespace(cluster));
}

/** The URLs that one host's gateway serves for clusters with shared nodes. */
export class HostUrls {
  private readonly routes: ObjectCache<ServedRoute>;
  private readonly recentListeners = new Recent(() => this.readListeners());
  /** As last read. They outlast a failed read, so that no entity loses its links for that. */
  private listeners?: Listener[];

  /** `onChange` gets the name of the cluster whose URLs have changed, or none if those of any may have. */
  constructor(
    private readonly host: Host,
    private readonly gateway: GatewayConfig,
    private readonly onChange: (cluster?: string) => void,
  ) {
    this.routes = new ObjectCache<ServedRoute>({
      client: host.client,
      type: Kinds.HTTPRoute,
      labelSelector,
      trim: route => toServedRoute(route, gateway),
      onChange: (before, after) => this.reportChange(before, after),
      onHealthChange: () => this.reportHealth(),
    });
  }

  /** Resolves once the routes and the Gateway have been read, or have failed to be. */
  async firstAttempt(): Promise<void> {
    await Promise.all([this.routes.firstAttempt, this.refreshListeners()]);
  }

  /** Follows the routes and the Gateway until `signal` aborts. Never rejects. */
  async run(signal: AbortSignal): Promise<void> {
    const watching = this.routes.run(signal);
    while (!signal.aborted) {
      await sleep(this.listeners ? GATEWAY_POLL_MS : GATEWAY_LIFE_MS, signal);
      if (!signal.aborted) {
        await this.refreshListeners();
      }
    }
    await watching;
  }

  /** From the watch, which may trail the host for a moment. */
  cached(cluster: EdgeCluster): IngressUrl[] {
    const { gateway, listeners } = this;
    const routes = this.routes.list(routesNamespace(cluster));
    return listeners
      ? urlsOf(routes, clusterId(cluster), { ...gateway, listeners })
      : [];
  }

  /** From the host, so that it has every address that an Ingress's status has. */
  async read(cluster: EdgeCluster): Promise<IngressUrl[]> {
    const { host, gateway } = this;
    // A host without the Gateway API answers 404, and serves nothing.
    const routes = await ignoreStatus(
      404,
      host.client.listAs(
        Kinds.HTTPRoute,
        { namespace: routesNamespace(cluster), labelSelector },
        route => [toServedRoute(route as KubeObject, gateway)],
      ),
    );
    if (!routes?.length) {
      return [];
    }
    const listeners = await this.recentListeners.get(GATEWAY_LIFE_MS);
    return urlsOf(routes, clusterId(cluster), { ...gateway, listeners });
  }

  private async refreshListeners(): Promise<void> {
    // A read of a cluster's URLs reports the cause of a failure.
    await this.recentListeners.get(GATEWAY_LIFE_MS).catch(() => {});
  }

  private async readListeners(): Promise<Listener[]> {
    const found = await this.host.client.get<
      KubeObject & { spec: { listeners: Listener[] } }
    >(Kinds.Gateway, this.gateway);
    const listeners = found?.spec.listeners ?? [];
    if (!sameJson(listeners, this.listeners)) {
      this.listeners = listeners;
      this.onChange();
    }
    return listeners;
  }

  private reportChange(before?: ServedRoute, after?: ServedRoute): void {
    // When the watch comes back, `reportHealth` announces all the changes at once.
    if (this.routes.error || sameJson(before?.served, after?.served)) {
      return;
    }
    const { namespace } = (after ?? (before as ServedRoute)).metadata;
    const cluster = this.host.clusters
      .list()
      .find(each => routesNamespace(each) === namespace);
    if (cluster) {
      this.onChange(cluster.metadata.name);
    }
  }

  private reportHealth(): void {
    const { error } = this.routes;
    if (!error) {
      this.onChange();
    } else if (!this.host.clusters.error) {
      const cause = errorMessage(error);
      this.host.logger.warn(
        `Cannot list the HTTPRoutes on the host, so entities may lack their URLs: ${cause}`,
      );
    }
  }
}
