import type {
  EventRow,
  PodRow,
  ServiceQuery,
  ServiceRow,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { Caller } from '../../api/authorization/Caller';
import { onHost } from '../../api/hostErrors';
import { fieldsOf, type Listing, pager } from '../../api/paginate';
import type { Handlers } from '../../api/routing/Handlers';
import type {
  AuthorizedCluster,
  TenantAccess,
  TenantSession,
} from '../../api/TenantAccess';
import { listChanges } from '../../hosts/history';
import { Kinds } from '../../kube/objects';
import { errorMessage } from '../../util/errorMessage';
import { authorizePod, noSuchPod } from './authorizePod';
import { withEndpoints } from './endpoints';
import { readPod, readPodEvents } from './podDetails';
import { EVENT_TABLE, POD_TABLE, SERVICE_TABLE } from './tables';
import type { TenantWatches } from './TenantWatches';

const PODS: Listing<PodRow> = {
  key: row => `${row.namespace} ${row.name}`,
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
  // Between two back-offs, kubectl prints Error, Completed or Running for a crash loop.
  alsoSearch: row => (row.restarting ? ['CrashLoopBackOff'] : []),
};

const SERVICES: Listing<ServiceRow> = {
  key: row => `${row.namespace} ${row.name}`,
  fields: {
    ...fieldsOf<ServiceRow>(
      'name',
      'namespace',
      'type',
      'clusterIp',
      'createdAt',
    ),
    endpoints: row => row.endpoints?.ready ?? -1,
  },
  // The addresses and ports, as kubectl prints them.
  alsoSearch: ({ type, externalAddresses, ports }) => [
    ...(type === 'LoadBalancer' && externalAddresses.length === 0
      ? ['<pending>']
      : externalAddresses),
    ...ports.map(
      ({ port, nodePort, protocol }) =>
        `${port}${nodePort ? `:${nodePort}` : ''}/${protocol}`,
    ),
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

/** A cluster's pods, Services and Events, in the namespaces that the caller may see. */
export function workloadViews(
  access: Pick<TenantAccess, 'authorize' | 'withSession'>,
  watches: TenantWatches,
): Handlers<'listPods' | 'getPod' | 'listServices' | 'listEvents'> {
  async function authorize(
    caller: Caller,
    name: string,
    { namespace }: ServiceQuery,
  ): Promise<AuthorizedCluster> {
    const authorized = await access.authorize(caller, name, 'inspect');
    if (namespace) {
      authorized.rights.assertSees(namespace);
    }
    return authorized;
  }

  async function visibleRows<Row extends { namespace?: string }>(
    authorized: AuthorizedCluster,
    { namespace }: ServiceQuery,
    read: (session: TenantSession, namespace?: string) => Promise<Row[]>,
  ): Promise<Row[]> {
    const { rights } = authorized;
    const only =
      rights.namespaces?.length === 1 ? rights.namespaces[0] : undefined;
    const rows = await access.withSession(authorized, session =>
      read(session, namespace ?? only),
    );
    return rows.filter(row => rights.sees(row.namespace));
  }

  async function readServices(
    session: TenantSession,
    namespace?: string,
  ): Promise<ServiceRow[]> {
    const services = await watches.read(session, SERVICE_TABLE, namespace);
    const read = watches.readerFor(session);
    return withEndpoints(session.client, services, read, namespace);
  }

  return {
    async listPods({ caller, name, query }) {
      const paginate = pager(PODS, query);
      const authorized = await authorize(caller, name, query);
      const pods = await visibleRows(authorized, query, (session, only) =>
        watches.read(session, POD_TABLE, only),
      );
      return paginate(
        pods.filter(({ node }) => !query.node || node === query.node),
      );
    },

    async getPod({ caller, name, namespace, pod }) {
      const podName = { namespace, name: pod };
      const authorized = await authorizePod(access, caller, name, podName);
      return access.withSession(authorized, async ({ client }) => {
        const found = await readPod(client, podName);
        watches.signalChanges(authorized, Kinds.Pod, namespace);
        watches.signalChanges(authorized, Kinds.Event, namespace);
        if (!found) {
          throw noSuchPod(name, podName);
        }
        return { ...found.details, events: await readPodEvents(client, found) };
      });
    },

    async listServices({ caller, name, query }) {
      const paginate = pager(SERVICES, query);
      const authorized = await authorize(caller, name, query);
      return paginate(await visibleRows(authorized, query, readServices));
    },

    // The cluster's history is on the host, so it shows even while the tenant is down.
    async listEvents({ caller, name, query }) {
      const sort = query.sort || '-lastSeenAt';
      const paginate = pager(EVENTS, { ...query, sort });
      const authorized = await authorize(caller, name, query);
      let tenantUnavailable: string | undefined;
      const rows = await Promise.all([
        query.source === 'tenant' || query.namespace
          ? []
          : onHost(authorized.host, listChanges(authorized)),
        query.source === 'change'
          ? []
          : visibleRows(authorized, query, (session, only) =>
              watches.read(session, EVENT_TABLE, only),
            ).catch(error => {
              tenantUnavailable = errorMessage(error);
              return [];
            }),
      ]);
      return { ...paginate(rows.flat()), tenantUnavailable };
    },
  };
}
