import type { AuthService } from '@backstage/backend-plugin-api';
import {
  ANNOTATION_LOCATION,
  stringifyEntityRef,
  type Entity,
} from '@backstage/catalog-model';
import type {
  CatalogService,
  EntityProvider,
  EntityProviderConnection,
} from '@backstage/plugin-catalog-node';
import {
  CLUSTER_ANNOTATION,
  CLUSTER_RESOURCE_TYPE,
  clusterLocation,
  EDGE_CLUSTER_PLUGIN_ID,
  type EdgeClusterApi,
  type RequestOptions,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { allPages } from '../shared/allPages';
import { withTimeout } from '../../util/timing';
import { HOST_ANNOTATION } from '../shared/entityMarks';
import { toEntity } from './toEntity';

const PROVIDER_NAME = 'edge-cluster';
const CATALOG_TIMEOUT_MS = 30_000;

interface Services {
  api: EdgeClusterApi;
  auth: AuthService;
  catalog: CatalogService;
}

function isProvidedHere({ metadata: { annotations = {} } }: Entity): boolean {
  return (
    annotations[ANNOTATION_LOCATION] ===
    clusterLocation(annotations[CLUSTER_ANNOTATION])
  );
}

function hostOf({ metadata }: Entity): string {
  return String(metadata.annotations?.[HOST_ANNOTATION]);
}

/** Keeps one Resource in the catalog for each cluster. */
export class ClusterEntityProvider implements EntityProvider {
  #connection?: EntityProviderConnection;
  // The catalog shows an entity only after processing it, so the provider remembers what it has sent.
  #lastSent: Entity[] = [];
  /** How many entities the catalog lacked at the last check, and for how many checks in a row. */
  #missing = { count: 0, checks: 0 };

  constructor(private readonly services: Services) {}

  getProviderName(): string {
    return PROVIDER_NAME;
  }

  async connect(connection: EntityProviderConnection): Promise<void> {
    this.#connection = connection;
  }

  /** Makes the catalog match the clusters. A failed listing changes nothing. */
  async sync(signal: AbortSignal): Promise<void> {
    if (!this.#connection) {
      throw new Error('The catalog has not connected the provider yet');
    }
    const { api } = this.services;
    const options = await this.#asCatalog(signal);
    const pages = await allPages(query => api.listClusters(query, options));
    const byName = new Map(
      pages.flatMap(({ items }) => items.map(item => [item.name, item])),
    );
    const unavailableHosts = new Set(
      pages.flatMap(page => page.unavailableHosts),
    );
    const clusters = [...byName.values()];
    const { items: urls } = clusters.some(({ workers }) => workers.shared)
      ? await api.listFleetUrls(options)
      : { items: [] };
    const urlsByCluster = Map.groupBy(urls, ({ cluster }) => cluster);
    const listed = clusters.map(cluster =>
      toEntity(cluster, urlsByCluster.get(cluster.name)),
    );
    const entities = listed.map(entity => ({
      entity,
      locationKey: PROVIDER_NAME,
    }));
    if (unavailableHosts.size === 0) {
      await this.#connection.applyMutation({ type: 'full', entities });
    } else {
      const gone = await this.#findGone(listed, unavailableHosts, signal);
      await this.#connection.applyMutation({
        type: 'delta',
        added: entities,
        removed: gone.map(entityRef => ({
          entityRef,
          locationKey: PROVIDER_NAME,
        })),
      });
    }
    this.#lastSent = listed;
  }

  /** Whether the catalog lacks an entity that was sent. It publishes no event when a user unregisters one. */
  async needsRepair(signal: AbortSignal): Promise<boolean> {
    const { auth, catalog } = this.services;
    const sent = this.#lastSent;
    if (sent.length === 0) {
      return false;
    }
    const hosts = [...new Set(sent.map(hostOf))];
    const { totalItems } = await withTimeout(
      CATALOG_TIMEOUT_MS,
      catalog.queryEntities(
        {
          filter: { [`metadata.annotations.${HOST_ANNOTATION}`]: hosts },
          fields: ['kind'],
          limit: 1,
        },
        { credentials: await auth.getOwnServiceCredentials() },
      ),
      { signal },
    );
    const count = sent.length - totalItems;
    const checks = count === this.#missing.count ? this.#missing.checks + 1 : 1;
    this.#missing = { count, checks };
    // An entity whose name another provider holds never appears, so only checks 1, 2, 4, 8 and so on lead to a sync.
    return count > 0 && Number.isInteger(Math.log2(checks));
  }

  async #asCatalog(signal: AbortSignal): Promise<RequestOptions> {
    const { auth } = this.services;
    const { token } = await auth.getPluginRequestToken({
      onBehalfOf: await auth.getOwnServiceCredentials(),
      targetPluginId: EDGE_CLUSTER_PLUGIN_ID,
    });
    return { token, signal };
  }

  /** The entities whose host was listed and no longer has their cluster. */
  async #findGone(
    listed: Entity[],
    unavailableHosts: Set<string>,
    signal: AbortSignal,
  ): Promise<string[]> {
    const { auth, catalog } = this.services;
    const { items } = await withTimeout(
      CATALOG_TIMEOUT_MS,
      catalog.getEntities(
        {
          filter: { kind: 'Resource', 'spec.type': CLUSTER_RESOURCE_TYPE },
          fields: ['kind', 'metadata'],
        },
        { credentials: await auth.getOwnServiceCredentials() },
      ),
      { signal },
    );
    const hostByRef = new Map(
      [...items.filter(isProvidedHere), ...this.#lastSent].map(entity => [
        stringifyEntityRef(entity),
        hostOf(entity),
      ]),
    );
    listed.forEach(entity => hostByRef.delete(stringifyEntityRef(entity)));
    return [...hostByRef]
      .filter(([, host]) => !unavailableHosts.has(host))
      .map(([ref]) => ref);
  }
}
