import {
  ConflictError,
  InputError,
  ServiceUnavailableError,
} from '@backstage/errors';
import {
  IssuedKubeconfig,
  kubeconfigRequestSchema,
  ListQuery,
  NodeRow,
  Page,
  parseDurationSeconds,
  parseInput,
  PodQuery,
  PodRow,
  ServiceQuery,
  ServiceRow,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { Settings, SHORTEST_TOKEN_SECONDS } from '../config/readSettings';
import { kubeconfigText } from '../kube/kubeconfigText';
import { grantAdmin } from '../tenant/grants';
import type { Tenant, TenantConnections } from '../tenant/TenantConnections';
import { readNodes, readPods, readServices } from '../tenant/views';
import { errorMessage } from '../util/errorMessage';
import { assertActsFor, Caller } from './Caller';
import type { ClusterDirectory, FoundCluster } from './ClusterDirectory';
import { fieldsOf, Listing, pager } from './paginate';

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

/** Looks inside clusters and hands out credentials, for their owners and for admins. */
export class TenantService {
  constructor(
    private readonly directory: ClusterDirectory,
    private readonly tenants: TenantConnections,
    private readonly settings: Settings,
  ) {}

  async listNodes(
    caller: Caller,
    name: string,
    query: ListQuery,
  ): Promise<Page<NodeRow>> {
    const cut = pager(NODES, query);
    return cut(
      await this.inside(caller, name, ({ client }) => readNodes(client)),
    );
  }

  async listPods(
    caller: Caller,
    name: string,
    query: PodQuery,
  ): Promise<Page<PodRow>> {
    const cut = pager(PODS, query);
    const pods = await this.inside(caller, name, ({ client }) =>
      readPods(client, query.namespace),
    );
    return cut(pods.filter(pod => !query.node || pod.node === query.node));
  }

  async listServices(
    caller: Caller,
    name: string,
    query: ServiceQuery,
  ): Promise<Page<ServiceRow>> {
    const cut = pager(SERVICES, query);
    return cut(
      await this.inside(caller, name, ({ client }) =>
        readServices(client, query.namespace),
      ),
    );
  }

  async issueKubeconfig(
    caller: Caller,
    name: string,
    body: unknown,
  ): Promise<IssuedKubeconfig> {
    const { defaultKubeconfigTtl, maxKubeconfigTtl } = this.settings.limits;
    const { ttl = defaultKubeconfigTtl } = parseInput(
      kubeconfigRequestSchema,
      body,
      'kubeconfig request',
    );
    const seconds = Number(parseDurationSeconds(ttl));
    if (
      seconds < SHORTEST_TOKEN_SECONDS ||
      seconds > Number(parseDurationSeconds(maxKubeconfigTtl))
    ) {
      throw new InputError(
        `Invalid kubeconfig request. ttl: must be from 10m to ${maxKubeconfigTtl}`,
      );
    }
    return this.inside(
      caller,
      name,
      async ({ client, serverCa }, { cluster }) => {
        const { id, token, expiresAt } = await grantAdmin(
          client,
          caller.ref,
          seconds,
        );
        const kubeconfig = kubeconfigText({
          server: String(cluster.status.endpoint),
          ca: { pem: serverCa },
          user: { token },
          // Unique, so that files can be merged.
          clusterName: `${name}-${cluster.id}`,
          contextName: `${name}-${id.slice(0, 8)}`,
        });
        return { id, expiresAt, kubeconfig };
      },
    );
  }

  private async inside<T>(
    caller: Caller,
    name: string,
    work: (tenant: Tenant, found: FoundCluster) => Promise<T>,
  ): Promise<T> {
    const found = await this.directory.find(name);
    const { host, object, cluster } = found;
    const { phase, message, namespace, apiFirstUpAt } = cluster.status;
    const address = object.status?.address;
    assertActsFor(caller, cluster.owner, `look inside "${name}"`);
    if (object.metadata.deletionTimestamp) {
      throw new ConflictError(`The cluster "${name}" is being deleted`);
    }
    if (!apiFirstUpAt || !address) {
      throw new ConflictError(
        `The API of the cluster "${name}" is not up yet (${phase}). ${message}`,
      );
    }
    try {
      return await work(
        await this.tenants.get({
          host,
          namespace,
          address,
          internal: cluster.exposure.type === 'ClusterIP',
        }),
        found,
      );
    } catch (error) {
      throw new ServiceUnavailableError(
        `The cluster "${name}" cannot be reached: ${errorMessage(
          error,
        )}. ${message}`.trim(),
      );
    }
  }
}
