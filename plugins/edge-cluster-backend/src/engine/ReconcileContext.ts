import type { Hosts } from '../hosts/fleet';
import { Host } from '../hosts/Host';
import { NameClaims } from '../hosts/NameClaims';
import type { EdgeCluster } from '../model/EdgeCluster';
import { GroupTree } from '../model/GroupTree';
import { TenantConnections } from '../tenant/TenantConnections';
import { errorMessage, stackOf } from '../util/errorMessage';
import type { Announcers } from './announce';
import { ClusterRuntime } from './ClusterRuntime';
import { ClusterWriter } from './ClusterWriter';
import { ControllerMetrics } from './ControllerMetrics';
import { HostObjects } from './HostObjects';

/** What the controller of one host is given at start-up. */
export interface ControllerServices extends Announcers {
  hosts: Hosts;
  nameClaims: NameClaims;
  tenants: TenantConnections;
  groups: GroupTree;
  metrics: ControllerMetrics;
}

/** One reconcile of one cluster. */
export interface ReconcileContext extends ControllerServices {
  objects: HostObjects;
  /** Has the newest copy of the cluster's object, as `writer.cluster`. */
  writer: ClusterWriter;
  runtime: ClusterRuntime;
  /** Aborts when this backend stops leading the host. */
  signal: AbortSignal;
}

/** Logs an error that a reconcile outlives, with its stack if it is a bug. */
export function logWarning(
  host: Host,
  cluster: EdgeCluster,
  what: string,
  error: unknown,
): void {
  host.logger.warn(`${what}: ${errorMessage(error)}`, {
    cluster: cluster.metadata.name,
    ...stackOf(error),
  });
}
