import {
  coreServices,
  createBackendPlugin,
} from '@backstage/backend-plugin-api';
import { metricsServiceRef } from '@backstage/backend-plugin-api/alpha';
import { catalogServiceRef } from '@backstage/plugin-catalog-node';
import { eventsServiceRef } from '@backstage/plugin-events-node';
import { notificationService } from '@backstage/plugin-notifications-node';
import { signalsServiceRef } from '@backstage/plugin-signals-node';
import { EDGE_CLUSTER_PLUGIN_ID } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { setMaxListeners } from 'node:events';
import { BackupStore } from './backups/BackupStore';
import { HostChecker } from './checks/HostChecker';
import { readSettings } from './config/readSettings';
import { lapseBackups } from './controller/backups/lapseBackups';
import { Meters } from './controller/Meters';
import { monitorHost } from './controller/monitorHost';
import { poolsOn } from './controller/pools/Pool';
import { runController } from './controller/runController';
import { NameClaimStore } from './database/NameClaimStore';
import { openDatabase } from './database/openDatabase';
import { ReservationStore } from './database/ReservationStore';
import { ClusterLimits } from './hosts/ClusterLimits';
import { Host, HostListener } from './hosts/Host';
import { NameClaims } from './hosts/NameClaims';
import { clusterNamespace } from './model/EdgeCluster';
import { createRouter } from './router/createRouter';
import { announceChanges } from './service/announceChanges';
import { Authorizer } from './service/Authorizer';
import { BackupDirectory } from './service/BackupDirectory';
import { BackupService } from './service/BackupService';
import { CapacityService } from './service/CapacityService';
import { catalogNameCheck } from './service/catalogNameCheck';
import { ClusterDirectory } from './service/ClusterDirectory';
import { ClusterReader } from './service/ClusterReader';
import { ClusterService } from './service/ClusterService';
import { ClusterSignals } from './service/ClusterSignals';
import { FleetService } from './service/FleetService';
import { GroupTree } from './permissions/GroupTree';
import { CredentialService } from './service/CredentialService';
import { HostService } from './service/HostService';
import { JoinTokenService } from './service/JoinTokenService';
import { KubeconfigService } from './service/KubeconfigService';
import { KeptLists } from './service/KeptLists';
import { LogService } from './service/LogService';
import { Losses } from './service/Losses';
import { ManifestService } from './service/ManifestService';
import { OperationService } from './service/OperationService';
import { registerResourceType } from './service/registerResourceType';
import { ReleaseService } from './service/ReleaseService';
import { RetireService } from './service/RetireService';
import { Seeds } from './service/Seeds';
import { TenantAccess } from './service/TenantAccess';
import { TenantService } from './service/TenantService';
import { partOf, TenantWatches } from './service/TenantWatches';
import { WarmPools } from './service/WarmPools';
import { TenantConnections } from './tenant/TenantConnections';

/** The controller and the REST API. @public */
export const edgeClusterPlugin = createBackendPlugin({
  pluginId: EDGE_CLUSTER_PLUGIN_ID,
  register(env) {
    env.registerInit({
      deps: {
        auditor: coreServices.auditor,
        auth: coreServices.auth,
        catalog: catalogServiceRef,
        config: coreServices.rootConfig,
        database: coreServices.database,
        events: eventsServiceRef,
        httpAuth: coreServices.httpAuth,
        httpRouter: coreServices.httpRouter,
        lifecycle: coreServices.lifecycle,
        logger: coreServices.logger,
        metrics: metricsServiceRef,
        notifications: notificationService,
        permissions: coreServices.permissions,
        permissionsRegistry: coreServices.permissionsRegistry,
        reader: coreServices.urlReader,
        scheduler: coreServices.scheduler,
        signals: signalsServiceRef,
        userInfo: coreServices.userInfo,
      },
      async init(deps) {
        const { auditor, auth, catalog, config, events, logger, reader } = deps;
        const settings = readSettings(config);
        const hosts = new Map(
          [...settings.hosts].map(([name, host]) => [
            name,
            new Host(host, logger.child({ host: name })),
          ]),
        );
        const pools = new Map(
          [...hosts.keys()].map(name => [name, poolsOn(name, settings)]),
        );
        const checkers = new Map(
          [...hosts].map(([name, host]) => [
            name,
            new HostChecker(host, settings),
          ]),
        );
        const knex = await openDatabase(deps.database);
        const claims = new NameClaims(new NameClaimStore(knex), hosts);
        const limits = new ClusterLimits(
          new ReservationStore(knex),
          claims,
          hosts,
          settings.limits,
        );
        const groups = new GroupTree(catalog, auth, settings.access);
        const connections = new TenantConnections();
        const store = settings.backups && new BackupStore(settings.backups);

        const shutdown = new AbortController();
        setMaxListeners(0, shutdown.signal);
        const signals = new ClusterSignals(
          deps.signals,
          logger,
          shutdown.signal,
        );
        const disconnect: HostListener['onClusterChange'] = (before, after) =>
          before &&
          !after &&
          connections.drop(clusterNamespace(before), before.metadata.uid);
        const running = [...checkers.values()].flatMap(checker => {
          const { host } = checker;
          claims.follow(host);
          limits.follow(host);
          announceChanges(host, events);
          signals.follow(host);
          host.subscribe({
            onClusterChange: disconnect,
            onMemberChange: disconnect,
          });
          return [
            host.clusters.run(shutdown.signal),
            monitorHost(
              { checker, settings, notifications: deps.notifications },
              shutdown.signal,
            ),
            runController(
              {
                host,
                checker,
                groups,
                hosts,
                store,
                settings,
                claims,
                pools: pools.get(host.name) ?? new Map(),
                tenants: connections,
                reader,
                auditor,
                notifications: deps.notifications,
                meters: new Meters(deps.metrics, host.name),
              },
              shutdown.signal,
            ),
          ];
        });
        if (store) {
          await deps.scheduler.scheduleTask({
            id: 'lapse-backups',
            frequency: { hours: 1 },
            initialDelay: { minutes: 5 },
            timeout: { minutes: 50 },
            signal: shutdown.signal,
            fn: signal =>
              lapseBackups({ store, hosts, auditor, logger }, signal),
          });
        }
        deps.lifecycle.addShutdownHook(async () => {
          shutdown.abort();
          await Promise.all(running);
          connections.close();
          store?.close();
          hosts.forEach(host => host.client.transport.close());
        });

        const directory = new ClusterDirectory(hosts, claims, settings);
        const authorizer = new Authorizer(
          deps.permissions,
          registerResourceType(deps.permissionsRegistry, directory),
          settings,
        );
        const access = new TenantAccess(
          directory,
          connections,
          authorizer,
          settings,
        );
        const watches = new TenantWatches(access, signals, shutdown.signal);
        hosts.forEach(host => watches.follow(host));
        const lists = new KeptLists((name, type) => {
          const part = partOf(type);
          if (part) {
            signals.tell(name, part);
          }
        }, shutdown.signal);
        const hostService = new HostService(
          checkers,
          deps.permissions,
          settings,
        );
        const shared = {
          hostService,
          losses: new Losses(access),
          ...{ settings, hosts, claims, limits, directory, authorizer },
          backups: new BackupDirectory(directory, settings, store),
        };
        const services = {
          settings,
          reader: new ClusterReader(directory, authorizer, settings),
          clusters: new ClusterService({
            ...shared,
            seeds: new Seeds(shared),
            pools: new WarmPools(settings),
            isNameInCatalog: catalogNameCheck(catalog, auth, settings),
          }),
          fleet: new FleetService(hosts, directory, authorizer, access),
          hosts: hostService,
          tenants: new TenantService(access, watches, lists),
          capacity: new CapacityService(access, watches, lists),
          logs: new LogService(access, shutdown.signal),
          kubeconfigs: new KubeconfigService(access),
          joinTokens: new JoinTokenService(access),
          retirements: new RetireService(access),
          credentials: new CredentialService({ ...shared, access }),
          manifests: new ManifestService(access),
          releases: new ReleaseService(access),
          backups: new BackupService(shared),
          operations: new OperationService(shared),
        };
        deps.httpRouter.use(
          createRouter(services, {
            auditor,
            auth,
            groups,
            httpAuth: deps.httpAuth,
            settings,
            userInfo: deps.userInfo,
          }),
        );
      },
    });
  },
});
