import { NotFoundError } from '@backstage/errors';
import {
  EventPage,
  EventQuery,
  EventRow,
  ListQuery,
  NodeDetails,
  NodeRow,
  Page,
  parseInput,
  PodDetails,
  PodName,
  PodQuery,
  PodRow,
  ServiceQuery,
  ServiceRow,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { listChanges } from '../../hosts/changeEvents';
import { lagOf } from '../../model/versions';
import { withEndpoints } from './endpoints';
import { readNode } from './nodeDetails';
import { withLeases } from './nodeLeases';
import { readPod, readPodEvents } from './podDetails';
import { EVENT_TABLE, NODE_TABLE, POD_TABLE, SERVICE_TABLE } from './views';
import { errorMessage } from '../../util/errorMessage';
import { admitToPod, noSuchPod, objectNameSchema } from './admitToPod';
import type { Caller } from '../../api/authorization/Caller';
import { hostUnavailable } from '../../api/ClusterDirectory';
import type { WatchedListCache } from './WatchedListCache';
import { fieldsOf, Listing, pager } from '../../api/paginate';
import type {
  AuthorizedCluster,
  TenantSession,
  TenantAccess,
} from '../../api/TenantAccess';
import type { TenantPart, TenantWatches } from './TenantWatches';

const namespacedKey = (row: PodRow | ServiceRow): string =>
  `${row.namespace} ${row.name}`;

// Sorts before every amount and time.
const UNKNOWN = -1;

const NODES: Listing<NodeRow> = {
  key: row => row.name,
  fields: {
    ...fieldsOf<NodeRow>(
      'name',
      'status',
      'ready',
      'type',
      'version',
      'lag',
      'internalIp',
      'osImage',
      'architecture',
      'createdAt',
    ),
    cpu: row => row.cpu ?? UNKNOWN,
    memory: row => row.memory ?? UNKNOWN,
    maxPods: row => row.maxPods ?? UNKNOWN,
    lastSeenAt: row => Date.parse(row.lastSeenAt ?? '') || UNKNOWN,
  },
  alsoSearch: row => row.roles,
};
const PODS: Listing<PodRow> = {
  key: namespacedKey,
  fields: fieldsOf(
    'name',
    'namespace',
    'status',
    'ready',
    'restarts',
    'node',
    'ip',
    'createdAt',
  ),
};
const SERVICES: Listing<ServiceRow> = {
  key: namespacedKey,
  fields: {
    ...fieldsOf<ServiceRow>(
      'name',
      'namespace',
      'type',
      'clusterIp',
      'createdAt',
    ),
    endpoints: row => row.endpoints?.ready ?? UNKNOWN,
  },
  alsoSearch: row => [
    ...row.externalAddresses,
    ...row.ports.map(({ port }) => String(port)),
  ],
};

const EVENTS: Listing<EventRow> = {
  key: row => `${row.source} ${row.namespace} ${row.name}`,
  fields: fieldsOf(
    'source',
    'type',
    'reason',
    'message',
    'object',
    'namespace',
    'actor',
    'count',
    'lastSeenAt',
  ),
};

function withLag<Node extends NodeRow>(
  node: Node,
  { cluster }: AuthorizedCluster,
): Node {
  return {
    ...node,
    lag: lagOf(node.version, cluster.status.version ?? cluster.version),
  };
}

/** Shows what is inside clusters, as far as the caller may see it. */
export class TenantService {
  constructor(
    private readonly access: TenantAccess,
    private readonly watches: TenantWatches,
    private readonly lists: WatchedListCache,
  ) {}

  async listNodes(
    caller: Caller,
    name: string,
    query: ListQuery,
  ): Promise<Page<NodeRow>> {
    const cut = pager(NODES, query);
    const admitted = await this.access.admit(caller, name, 'inspect');
    admitted.standing.assertSees();
    const nodes = await this.access.withSession(admitted, async inside =>
      withLeases(
        inside.client,
        await this.lists.read(inside, NODE_TABLE),
        this.lists.readerFor(inside),
      ),
    );
    this.watches.keep(admitted, 'nodes');
    return cut(nodes.map(node => withLag(node, admitted)));
  }

  async getNode(
    caller: Caller,
    name: string,
    nodeName: string,
  ): Promise<NodeDetails> {
    parseInput(objectNameSchema, nodeName, 'node name');
    const admitted = await this.access.admit(caller, name, 'inspect');
    admitted.standing.assertSees();
    const node = await this.access.withSession(admitted, ({ client }) =>
      readNode(client, nodeName),
    );
    this.watches.keep(admitted, 'nodes');
    if (!node) {
      throw new NotFoundError(
        `The cluster "${name}" has no node named "${nodeName}"`,
      );
    }
    return withLag(node, admitted);
  }

  async listPods(
    caller: Caller,
    name: string,
    query: PodQuery,
  ): Promise<Page<PodRow>> {
    const cut = pager(PODS, query);
    const admitted = await this.admit(caller, name, query);
    const pods = await this.visibleRows(
      admitted,
      'pods',
      query,
      (inside, namespace) => this.lists.read(inside, POD_TABLE, namespace),
    );
    return cut(pods.filter(pod => !query.node || pod.node === query.node));
  }

  async getPod(
    caller: Caller,
    name: string,
    podName: PodName,
  ): Promise<PodDetails> {
    const admitted = await admitToPod(this.access, caller, name, podName);
    const pod = await this.access.withSession(admitted, async ({ client }) => {
      const found = await readPod(client, podName);
      return (
        found && {
          ...found.details,
          events: await readPodEvents(client, found),
        }
      );
    });
    this.watches.keep(admitted, 'pods', 'events');
    if (!pod) {
      throw noSuchPod(name, podName);
    }
    return pod;
  }

  async listServices(
    caller: Caller,
    name: string,
    query: ServiceQuery,
  ): Promise<Page<ServiceRow>> {
    const cut = pager(SERVICES, query);
    const admitted = await this.admit(caller, name, query);
    return cut(
      await this.visibleRows(
        admitted,
        'services',
        query,
        async (inside, namespace) =>
          withEndpoints(
            inside.client,
            await this.lists.read(inside, SERVICE_TABLE, namespace),
            this.lists.readerFor(inside),
            namespace,
          ),
      ),
    );
  }

  /** Changes are on the host, so they show even while the tenant is down. */
  async listEvents(
    caller: Caller,
    name: string,
    query: EventQuery,
  ): Promise<EventPage> {
    const cut = pager(EVENTS, { ...query, sort: query.sort || '-lastSeenAt' });
    const admitted = await this.admit(caller, name, query);
    const { host, object } = admitted;
    let tenantUnavailable: string | undefined;
    const rows = await Promise.all([
      query.source === 'tenant' || query.namespace
        ? []
        : listChanges(host, object).catch(error =>
            Promise.reject(hostUnavailable(host, error)),
          ),
      query.source === 'change'
        ? []
        : this.visibleRows(admitted, 'events', query, (inside, namespace) =>
            this.lists.read(inside, EVENT_TABLE, namespace),
          ).catch(error => {
            tenantUnavailable = errorMessage(error);
            return [];
          }),
    ]);
    return { ...cut(rows.flat()), tenantUnavailable };
  }

  private async admit(
    caller: Caller,
    name: string,
    { namespace }: ServiceQuery,
  ): Promise<AuthorizedCluster> {
    const admitted = await this.access.admit(caller, name, 'inspect');
    if (namespace) {
      admitted.standing.assertSees(namespace);
    }
    return admitted;
  }

  private async visibleRows<Row extends { namespace?: string }>(
    admitted: AuthorizedCluster,
    part: TenantPart,
    { namespace }: ServiceQuery,
    read: (inside: TenantSession, namespace?: string) => Promise<Row[]>,
  ): Promise<Row[]> {
    const { standing } = admitted;
    const only =
      standing.namespaces?.length === 1 ? standing.namespaces[0] : undefined;
    const rows = await this.access.withSession(admitted, inside =>
      read(inside, namespace ?? only),
    );
    this.watches.keep(admitted, part);
    return rows.filter(row => standing.sees(row.namespace));
  }
}
