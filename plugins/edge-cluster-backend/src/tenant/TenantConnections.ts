import type { V1Pod } from '@kubernetes/client-node';
import { LRUCache } from 'lru-cache';
import type { Host } from '../hosts/Host';
import { readKeys } from '../hosts/readKeys';
import { KubeClient } from '../kube/KubeClient';
import { hasCondition, Kinds, ObjectName, Stored } from '../kube/objects';
import { portForward } from '../kube/portForward';
import { TenantBudget } from '../kube/TenantBudget';
import {
  TenantRoute,
  tenantTransport,
  TenantTransportOptions,
} from '../kube/tenantTransport';
import {
  COMPONENT_LABEL,
  OWNER_UID_ANNOTATION,
  podName,
  SERVER_PORT,
} from '../model/names';
import { issueCertificate, KeyPair } from '../pki/certificates';
import { readIdentity } from '../pki/identity';
import { HostPort, httpsUrl } from '../util/addresses';

/** Where a tenant is. */
export interface TenantLocation {
  host: Host;
  namespace: string;
  /** The UID of the cluster's object, which the namespace must have been made for. */
  ownerUid: string;
  address: HostPort;
  /** The API's Service selects no pod, so the backend must port-forward through the host. */
  isGated?: boolean;
  /** The ordinal of the one server to talk to, by a port-forward through the host. */
  server?: number;
}

export interface Tenant {
  client: KubeClient;
  /** For logs and pages' watches, which would otherwise use up the sockets of `client`. */
  streams: KubeClient;
  /** What users verify the tenant with, as PEM. */
  serverCa: string;
  /** A separate connection that sends a token and no certificate. The caller must close it. */
  withToken(token: string): KubeClient;
}

const MAX_CONNECTIONS = 2_000;
// More than the limits on open logs and watches allow one cluster.
const MAX_STREAMS = 48;
// Far shorter than the life of a connection's client certificate.
const CONNECTION_LIFE_MS = 30 * 86_400_000;

function routeTo({
  host,
  address,
  isGated,
  server,
}: TenantLocation): TenantRoute {
  const internal = address.host.endsWith('.svc');
  const { tenantRoute, inCluster } = host.config;
  // Outside the host, an internal name leads nowhere or to another cluster's Service.
  return isGated ||
    server !== undefined ||
    (tenantRoute === 'auto' && internal && !inCluster)
    ? 'portForward'
    : tenantRoute;
}

async function readyServer({
  host,
  namespace,
  server,
}: TenantLocation): Promise<ObjectName> {
  if (server !== undefined) {
    return { name: podName('server', server), namespace };
  }
  const pods = await host.client.list<Stored<V1Pod>>(Kinds.Pod, {
    namespace,
    labelSelector: `${COMPONENT_LABEL}=server`,
  });
  const ready = pods.find(
    pod => hasCondition(pod, 'Ready') && !pod.metadata.deletionTimestamp,
  );
  return { name: ready?.metadata.name ?? podName('server', 0), namespace };
}

async function connect(location: TenantLocation): Promise<Tenant> {
  const { host, namespace, ownerUid, address } = location;
  const home = await host.client.get(Kinds.Namespace, { name: namespace });
  // An object's status can be forged to name another cluster's namespace.
  if (
    !ownerUid ||
    home?.metadata.annotations?.[OWNER_UID_ANNOTATION] !== ownerUid
  ) {
    throw new Error(
      home
        ? `the namespace ${namespace} was not made for this cluster`
        : `its namespace ${namespace} is missing`,
    );
  }
  const keys = await readKeys(host.client, namespace);
  if (!keys) {
    throw new Error('its identity Secret is missing');
  }
  const { clientCa, serverCa } = readIdentity(keys);
  const admin = await issueCertificate({
    ca: clientCa,
    commonName: 'edge-cluster',
    organization: 'system:masters',
  });
  const budget = new TenantBudget();
  const clientWith = (
    identity: Partial<KeyPair>,
    options?: Pick<TenantTransportOptions, 'token' | 'maxSockets'>,
  ): KubeClient =>
    new KubeClient(
      tenantTransport({
        address,
        route: routeTo(location),
        credentials: { ca: serverCa.cert, ...identity },
        ...options,
        budget,
        openPortForward: async () =>
          portForward(
            host.client.transport,
            await readyServer(location),
            SERVER_PORT,
          ),
      }),
    );
  return {
    client: clientWith(admin),
    streams: clientWith(admin, { maxSockets: MAX_STREAMS }),
    serverCa: serverCa.cert,
    withToken: token => clientWith({}, { token }),
  };
}

/** The backend's connections to tenants. Its admin certificates exist only here, in memory. */
export class TenantConnections {
  private readonly tenants = new LRUCache<string, Tenant, TenantLocation>({
    max: MAX_CONNECTIONS,
    ttl: CONNECTION_LIFE_MS,
    fetchMethod: (_key, _stale, { context }) => connect(context),
    dispose: ({ client, streams }) => {
      client.transport.close();
      streams.transport.close();
    },
  });

  /** Namespaces are named by id, so a new cluster with an old name never gets the old connection. */
  get(location: TenantLocation): Promise<Tenant> {
    const { namespace, ownerUid, address, server } = location;
    const key = [
      namespace,
      ownerUid,
      httpsUrl(address),
      routeTo(location),
      server,
    ];
    return this.tenants.forceFetch(key.join(' '), { context: location });
  }

  drop(namespace: string, ownerUid: string): void {
    [...this.tenants.keys()]
      .filter(key => key.startsWith(`${namespace} ${ownerUid} `))
      .forEach(key => this.tenants.delete(key));
  }

  close(): void {
    this.tenants.clear();
  }
}
