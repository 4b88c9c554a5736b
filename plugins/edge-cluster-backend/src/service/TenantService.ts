import type {
  EventPage,
  EventQuery,
  EventRow,
  ListQuery,
  NodeRow,
  Page,
  PodQuery,
  PodRow,
  ServiceQuery,
  ServiceRow,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { listChanges } from '../hosts/changeEvents';
import type { KubeClient } from '../kube/KubeClient';
import { lagOf } from '../model/versions';
import { readEvents, readNodes, readPods, readServices } from '../tenant/views';
import { errorMessage } from '../util/errorMessage';
import type { Caller } from './Caller';
import { hostUnavailable } from './ClusterDirectory';
import { fieldsOf, Listing, pager } from './paginate';
import type { Admitted, TenantAccess } from './TenantAccess';

const namespacedKey = (row: PodRow | ServiceRow): string =>
  `${row.namespace} ${row.name}`;

const NODES: Listing<NodeRow> = {
  key: row => row.name,
  fields: fieldsOf(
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
  fields: fieldsOf('name', 'namespace', 'type', 'clusterIp', 'createdAt'),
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

/** Shows what is inside clusters, as far as the caller may see it. */
export class TenantService {
  constructor(private readonly access: TenantAccess) {}

  async listNodes(
    caller: Caller,
    name: string,
    query: ListQuery,
  ): Promise<Page<NodeRow>> {
    const cut = pager(NODES, query);
    const admitted = await this.access.admit(caller, name, 'inspect');
    admitted.standing.assertSees();
    const nodes = await this.access.enter(admitted, ({ client }) =>
      readNodes(client),
    );
    const { version, status } = admitted.cluster;
    return cut(
      nodes.map(node => ({
        ...node,
        lag: lagOf(node.version, status.version ?? version),
      })),
    );
  }

  async listPods(
    caller: Caller,
    name: string,
    query: PodQuery,
  ): Promise<Page<PodRow>> {
    const cut = pager(PODS, query);
    const admitted = await this.admit(caller, name, query);
    const pods = await this.visibleRows(admitted, readPods, query);
    return cut(pods.filter(pod => !query.node || pod.node === query.node));
  }

  async listServices(
    caller: Caller,
    name: string,
    query: ServiceQuery,
  ): Promise<Page<ServiceRow>> {
    const cut = pager(SERVICES, query);
    const admitted = await this.admit(caller, name, query);
    return cut(await this.visibleRows(admitted, readServices, query));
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
        : this.visibleRows(admitted, readEvents, query).catch(error => {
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
  ): Promise<Admitted> {
    const admitted = await this.access.admit(caller, name, 'inspect');
    if (namespace) {
      admitted.standing.assertSees(namespace);
    }
    return admitted;
  }

  private async visibleRows<Row extends { namespace?: string }>(
    admitted: Admitted,
    read: (client: KubeClient, namespace?: string) => Promise<Row[]>,
    { namespace }: ServiceQuery,
  ): Promise<Row[]> {
    const { standing } = admitted;
    const only =
      standing.namespaces?.length === 1 ? standing.namespaces[0] : undefined;
    const rows = await this.access.enter(admitted, ({ client }) =>
      read(client, namespace ?? only),
    );
    return rows.filter(row => standing.sees(row.namespace));
  }
}
