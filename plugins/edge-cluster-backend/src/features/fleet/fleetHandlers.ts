import {
  type Cluster,
  dnsLabelSchema,
  type FLEET_ROUTES,
  type FleetNode,
  type FleetNodeQuery,
  parseInput,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { z } from 'zod';
import type { Caller } from '../../api/authorization/Caller';
import type { FoundCluster } from '../../api/ClusterDirectory';
import { parseLabelSelector } from '../../api/labelSelector';
import { fieldsOf, type Listing, pager } from '../../api/paginate';
import type { Handlers } from '../../api/routing/Handlers';
import type { ServiceParts } from '../../api/ServiceParts';
import { onePerId } from '../../hosts/fleet';
import { isAsleep } from '../../model/EdgeCluster';
import { errorMessage } from '../../util/errorMessage';
import { unavailable } from '../../util/httpErrors';
import type { KnownNodes } from './nodes/KnownNodes';
import type { NodeRecord } from './nodes/nodeRecord';
import { toFleetNode } from './nodes/toFleetNode';

const NODES: Listing<FleetNode> = {
  key: row => `${row.cluster} ${row.name}`,
  fields: {
    ...fieldsOf<FleetNode>(
      'cluster',
      'name',
      'ready',
      'offline',
      'type',
      'version',
      'lag',
      'internalIp',
      'createdAt',
    ),
    // A node that is up sorts after all that are down.
    downSince: ({ downSince }) =>
      Date.parse(downSince ?? '') || Number.MAX_SAFE_INTEGER,
  },
};

const namesSchema = z.object({
  clusters: z.array(dnsLabelSchema).max(100, 'must be at most 100 names'),
});

type Freshness = Pick<FleetNode, 'stale' | 'observedAt'>;

interface Visible extends FoundCluster {
  record?: NodeRecord;
}

function nodeFilter(query: FleetNodeQuery): (row: FleetNode) => boolean {
  const hasLabels = parseLabelSelector(query.labelSelector ?? '');
  const { ready, offline, type, lag } = query;
  return row =>
    (ready ?? row.ready) === row.ready &&
    (offline ?? row.offline) === row.offline &&
    (type ?? row.type) === row.type &&
    (lag === 'any' ? Boolean(row.lag) : !lag || lag === (row.lag ?? 'none')) &&
    hasLabels(row.labels);
}

/** The nodes of many clusters, from the controller's records. No request reaches a tenant. */
export function fleetHandlers({
  hosts,
  directory,
  authorizer,
  knownNodes,
}: ServiceParts & { knownNodes: KnownNodes }): Handlers<
  keyof typeof FLEET_ROUTES
> {
  /** When this backend lost each host that it had listed. */
  const lostAt = new Map<string, number>();
  hosts.forEach(host =>
    host.subscribe({
      onClusterChange: () => {},
      onLost: () =>
        host.clusters.hasListed && lostAt.set(host.name, Date.now()),
    }),
  );
  /** The rows last made from each record. Records and clusters are immutable, so most requests make none. */
  const made = new WeakMap<NodeRecord, { of: Cluster; rows: FleetNode[] }>();

  function rowsOf(record: NodeRecord, cluster: Cluster): FleetNode[] {
    const last = made.get(record);
    if (last?.of === cluster) {
      return last.rows;
    }
    const rows = record.nodes.map(node => toFleetNode(node, cluster));
    made.set(record, { of: cluster, rows });
    return rows;
  }

  /** A host that cannot be reached has no leader that could mark its clusters' records. */
  function freshnessOf(
    { contactSince, observedAt }: NodeRecord,
    { host, object }: FoundCluster,
  ): Freshness | undefined {
    const isFollowed = contactSince !== undefined && !isAsleep(object);
    if (isFollowed && !host.clusters.error && !host.leaseError) {
      return undefined;
    }
    const hostLostAt =
      isFollowed && host.clusters.error ? lostAt.get(host.name) : undefined;
    const time = Math.max(observedAt, hostLostAt ?? 0);
    return { stale: true, observedAt: new Date(time).toISOString() };
  }

  /** The clusters whose Nodes tab the caller could open. */
  async function visibleTo(
    caller: Caller,
    isAsked: (cluster: Cluster) => boolean,
  ): Promise<Visible[]> {
    const [rightsFor, clusters, records] = await Promise.all([
      authorizer.ask(caller, 'inspect'),
      directory.all(),
      knownNodes.all().catch(error => {
        const cause = errorMessage(error);
        throw unavailable(`The database cannot be read: ${cause}`, error);
      }),
    ]);
    return onePerId(clusters)
      .filter(({ cluster }) => {
        const rights = isAsked(cluster) && rightsFor(cluster);
        return (
          rights &&
          rights.may('list') &&
          rights.may('inspect') &&
          rights.sees(undefined)
        );
      })
      .map(found => ({
        ...found,
        record: records.get(found.cluster.id)?.record,
      }));
  }

  return {
    async listFleetNodes({ caller, query }) {
      const pageOf = pager(NODES, query);
      const matches = nodeFilter(query);
      const hasLabels = parseLabelSelector(
        query.clusterSelector ?? '',
        'clusterSelector',
      );
      const clusters = await visibleTo(
        caller,
        ({ name, labels = {} }) =>
          (query.cluster ?? name) === name && hasLabels(labels),
      );
      const rows = clusters.flatMap(({ record, ...found }) => {
        const matching = record
          ? rowsOf(record, found.cluster).filter(matches)
          : [];
        const freshness = record && freshnessOf(record, found);
        return freshness
          ? matching.map(row => ({ ...row, ...freshness }))
          : matching;
      });
      const namesOf = (holds: (each: Visible) => unknown): string[] =>
        clusters
          .filter(holds)
          .map(({ cluster }) => cluster.name)
          .sort();
      return {
        ...pageOf(rows),
        unavailableHosts: directory.unavailableHosts(),
        truncatedClusters: namesOf(({ record }) => record?.truncated),
        unknownClusters: namesOf(
          ({ record, cluster }) => !record && cluster.status.apiFirstUpAt,
        ),
      };
    },

    async countNodes({ caller, query }) {
      const asked = {
        clusters: query.clusters ? query.clusters.split(',') : [],
      };
      const names = new Set(parseInput(namesSchema, asked, 'query').clusters);
      const clusters = await visibleTo(caller, ({ name }) => names.has(name));
      const counts = clusters.flatMap(({ record, ...found }) => {
        const count = record && {
          ready: record.nodes.filter(({ ready }) => ready).length,
          total: record.nodes.length,
          truncated: record.truncated || undefined,
          ...freshnessOf(record, found),
        };
        return count ? [[found.cluster.name, count] as const] : [];
      });
      return { clusters: Object.fromEntries(counts) };
    },
  };
}
