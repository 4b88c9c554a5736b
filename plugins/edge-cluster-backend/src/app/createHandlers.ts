import type { ROUTES } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { Authorizer } from '../api/authorization/Authorizer';
import { registerResourceType } from '../api/authorization/registerResourceType';
import { ClusterDirectory } from '../api/ClusterDirectory';
import { Losses } from '../api/Losses';
import type { Handlers } from '../api/routing/Handlers';
import { TenantAccess } from '../api/TenantAccess';
import {
  accessHandlers,
  CredentialService,
  KubeconfigService,
} from '../features/access';
import {
  BackupDirectory,
  backupHandlers,
  BackupService,
  BackupSources,
  OperationService,
} from '../features/backups';
import {
  ClusterCreator,
  ClusterDeleter,
  clusterHandlers,
  ClusterReader,
  ClusterUpdater,
  WarmPools,
} from '../features/clusters';
import {
  deployHandlers,
  ManifestService,
  ReleaseService,
} from '../features/deploy';
import { hostHandlers, HostService } from '../features/hosts';
import {
  JoinTokenService,
  nodeHandlers,
  RetireService,
} from '../features/nodes';
import {
  ClusterSignals,
  FleetService,
  LogService,
  TenantWatches,
  viewHandlers,
} from '../features/views';
import type { Context } from './createContext';

function createViews(
  { deps, hosts, signal }: Context,
  access: TenantAccess,
): { access: TenantAccess; watches: TenantWatches; logs: LogService } {
  const signals = new ClusterSignals(deps.signals, deps.logger, signal);
  hosts.forEach(host => signals.follow(host));
  const watches = new TenantWatches(access, signals, signal);
  hosts.forEach(host => watches.follow(host));
  return { access, watches, logs: new LogService(access, signal) };
}

/** Builds each feature's services, and binds them to the routes. */
export function createHandlers(context: Context): Handlers<typeof ROUTES> {
  const { deps, settings, hosts, checkers, claims, connections } = context;
  const directory = new ClusterDirectory(hosts, claims, settings);
  const authorizer = new Authorizer(
    deps.permissions,
    registerResourceType(deps.permissionsRegistry, directory),
    settings,
  );
  const access = new TenantAccess(directory, connections, authorizer, settings);
  const hostService = new HostService(checkers, deps.permissions, settings);
  const shared = {
    ...context,
    directory,
    authorizer,
    access,
    hostService,
    losses: new Losses(access),
    backups: new BackupDirectory(directory, settings, context.store),
  };
  const credentials = new CredentialService(shared);
  return {
    ...clusterHandlers({
      settings,
      reader: new ClusterReader(directory, authorizer, settings),
      updater: new ClusterUpdater(shared),
      deleter: new ClusterDeleter(shared),
      creator: new ClusterCreator({
        ...shared,
        backupSources: new BackupSources(shared),
        pools: new WarmPools(settings),
        catalog: deps.catalog,
        auth: deps.auth,
      }),
    }),
    ...viewHandlers({
      ...createViews(context, access),
      fleet: new FleetService(hosts, directory, authorizer, access),
      adminRights: async caller => ({
        mayOffboard: credentials.mayOffboard(caller),
        // The check fails under a policy that gives every permission a condition. The fleet's totals must still load.
        mayCheckHosts: await hostService.mayCheck(caller).catch(() => false),
      }),
    }),
    ...hostHandlers(hostService),
    ...accessHandlers({
      credentials,
      kubeconfigs: new KubeconfigService(access),
    }),
    ...nodeHandlers({
      joinTokens: new JoinTokenService(access),
      retirements: new RetireService(access),
    }),
    ...deployHandlers({
      manifests: new ManifestService(access),
      releases: new ReleaseService(access),
    }),
    ...backupHandlers({
      backups: new BackupService(shared),
      operations: new OperationService(shared),
    }),
  };
}
