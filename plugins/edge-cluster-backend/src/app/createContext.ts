import { readSettings, type Settings } from '../config/readSettings';
import { BackupStore } from '../features/backups';
import { LastKnownReleases } from '../features/deploy';
import { KnownNodes } from '../features/fleet';
import { HostChecker } from '../features/hosts';
import { ClusterLimits } from '../hosts/ClusterLimits';
import { NameClaimStore } from '../hosts/database/NameClaimStore';
import { NodeStore } from '../hosts/database/NodeStore';
import { openDatabase } from '../hosts/database/openDatabase';
import { OutageStore } from '../hosts/database/OutageStore';
import { ReleaseStore } from '../hosts/database/ReleaseStore';
import { ReservationStore } from '../hosts/database/ReservationStore';
import { Host, HostListener } from '../hosts/Host';
import { NameClaims } from '../hosts/NameClaims';
import { clusterNamespace } from '../model/EdgeCluster';
import { GroupTree } from '../model/GroupTree';
import { TenantConnections } from '../tenant/TenantConnections';
import type { BackstageServices } from './backstageServices';

/** What the controllers and the REST API share. */
export interface Context {
  deps: BackstageServices;
  settings: Settings;
  hosts: Map<string, Host>;
  checkers: Map<string, HostChecker>;
  claims: NameClaims;
  limits: ClusterLimits;
  groups: GroupTree;
  connections: TenantConnections;
  lastKnown: LastKnownReleases;
  knownNodes: KnownNodes;
  outages: OutageStore;
  /** Undefined if backups are not configured. */
  store?: BackupStore;
  /** Aborts when the backend shuts down. */
  signal: AbortSignal;
}

export async function createContext(
  deps: BackstageServices,
  signal: AbortSignal,
): Promise<Context> {
  const { auth, catalog, config, logger } = deps;
  const settings = readSettings(config);
  const hosts = new Map(
    [...settings.hosts].map(([name, host]) => [
      name,
      new Host(host, logger.child({ host: name })),
    ]),
  );
  const checkers = new Map(
    [...hosts].map(([name, host]) => [name, new HostChecker(host, settings)]),
  );
  const knex = await openDatabase(deps.database);
  const claims = new NameClaims(new NameClaimStore(knex), hosts);
  const limits = new ClusterLimits(
    new ReservationStore(knex),
    claims,
    hosts,
    settings.limits,
  );
  const connections = new TenantConnections();
  // After a rotation, the cluster refuses the certificate of every replica's connection.
  const disconnect: HostListener['onClusterChange'] = (before, after) =>
    before &&
    (!after || before.status?.keysRotatedAt !== after.status?.keysRotatedAt) &&
    connections.drop(clusterNamespace(before), before.metadata.uid);
  hosts.forEach(host => {
    claims.follow(host);
    limits.follow(host);
    host.subscribe({
      onClusterChange: disconnect,
      onWarmClusterChange: disconnect,
    });
  });
  return {
    deps,
    settings,
    hosts,
    checkers,
    claims,
    limits,
    groups: new GroupTree(catalog, auth, settings.access),
    connections,
    lastKnown: new LastKnownReleases(new ReleaseStore(knex)),
    knownNodes: new KnownNodes(new NodeStore(knex), hosts),
    outages: new OutageStore(knex),
    store: settings.backups && new BackupStore(settings.backups),
    signal,
  };
}
