import { InputError } from '@backstage/errors';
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
import { SHORTEST_TOKEN_SECONDS } from '../config/readSettings';
import { kubeconfigText } from '../kube/kubeconfigText';
import { grantAdmin } from '../tenant/grants';

import { readNodes, readPods, readServices } from '../tenant/views';
import type { Caller } from './Caller';
import { fieldsOf, Listing, pager } from './paginate';
import type { TenantAccess } from './TenantAccess';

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
  constructor(private readonly access: TenantAccess) {}

  async listNodes(
    caller: Caller,
    name: string,
    query: ListQuery,
  ): Promise<Page<NodeRow>> {
    const cut = pager(NODES, query);
    return cut(
      await this.access.inside(caller, name, ({ client }) => readNodes(client)),
    );
  }

  async listPods(
    caller: Caller,
    name: string,
    query: PodQuery,
  ): Promise<Page<PodRow>> {
    const cut = pager(PODS, query);
    const pods = await this.access.inside(caller, name, ({ client }) =>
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
      await this.access.inside(caller, name, ({ client }) =>
        readServices(client, query.namespace),
      ),
    );
  }

  async issueKubeconfig(
    caller: Caller,
    name: string,
    body: unknown,
  ): Promise<IssuedKubeconfig> {
    const { defaultKubeconfigTtl, maxKubeconfigTtl } =
      this.access.settings.limits;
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
    return this.access.inside(
      caller,
      name,
      async ({ client, serverCa, cluster }) => {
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
}
