import { Authorizer } from '../api/authorization/Authorizer';
import { registerResourceType } from '../api/authorization/registerResourceType';
import { ClusterDirectory } from '../api/ClusterDirectory';
import type { Handlers } from '../api/routing/Handlers';
import { TenantAccess } from '../api/TenantAccess';
import { credentialHandlers, kubeconfigHandlers } from '../features/access';
import {
  BackupDirectory,
  backupHandlers,
  operationHandlers,
} from '../features/backups';
import { clusterHandlers, WarmPools } from '../features/clusters';
import {
  applyManifests,
  inventoryHandlers,
  releaseHandlers,
  releaseViews,
} from '../features/deploy';
import { fleetHandlers } from '../features/fleet';
import { HostCheckService } from '../features/hosts';
import {
  enrolmentHandlers,
  joinTokenHandlers,
  retireHandlers,
  upgradeHandlers,
} from '../features/nodes';
import { urlHandlers } from '../features/urls';
import { ClusterSignals, viewHandlers } from '../features/views';
import type { Context } from './createContext';

/** Builds what the features' handlers share, and gathers the handlers of all routes. */
export function createHandlers(context: Context): Handlers {
  const { deps, settings, hosts, claims, connections, signal } = context;
  const { checkers, store } = context;
  const { auth, catalog, permissions } = deps;
  const directory = new ClusterDirectory(hosts, claims, settings);
  const holds = registerResourceType(deps.permissionsRegistry, directory);
  const authorizer = new Authorizer(permissions, holds, settings);
  const access = new TenantAccess(directory, connections, authorizer, settings);
  const hostService = new HostCheckService(checkers, permissions, settings);
  const backups = new BackupDirectory(directory, settings, store);
  const pools = new WarmPools(settings);
  const signals = new ClusterSignals(deps.signals, deps.logger, signal);
  const parts = { ...context, directory, authorizer, access, hostService };
  return {
    ...clusterHandlers({ ...parts, backups, pools, catalog, auth }),
    ...viewHandlers(parts, signals, hostService, signal),
    ...fleetHandlers(parts),
    ...urlHandlers(parts, { signals, events: deps.events }, signal),
    ...credentialHandlers(parts),
    ...kubeconfigHandlers(parts),
    ...joinTokenHandlers(parts),
    ...enrolmentHandlers(access),
    ...retireHandlers(access),
    ...upgradeHandlers(access),
    ...releaseHandlers(parts),
    ...releaseViews(parts),
    ...inventoryHandlers(access),
    ...backupHandlers({ ...parts, backups }),
    ...operationHandlers({ ...parts, backups }),
    applyManifests: request => applyManifests(access, request),
    checkHost: ({ caller, host }) => hostService.check(caller, host),
  };
}
