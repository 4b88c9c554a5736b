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
import { BackupStore } from '../features/backups/store/BackupStore';
import { HostChecker } from '../features/hosts/checks/HostChecker';
import { readSettings } from '../config/readSettings';
import { lapseBackups } from '../features/backups/runs/lapseBackups';
import { ControllerMetrics } from '../engine/ControllerMetrics';
import { monitorHost } from '../features/hosts/monitorHost';
import { poolsOn } from '../features/clusters/pools/Pool';
import { runController } from './runController';
import { NameClaimStore } from '../hosts/database/NameClaimStore';
import { openDatabase } from '../hosts/database/openDatabase';
import { ReservationStore } from '../hosts/database/ReservationStore';
import { ClusterLimits } from '../hosts/ClusterLimits';
import { Host, HostListener } from '../hosts/Host';
import { NameClaims } from '../hosts/NameClaims';
import { clusterNamespace } from '../model/EdgeCluster';
import { createRouter } from '../api/routing/createRouter';
import { announceChanges } from '../features/clusters/announceChanges';
import { Authorizer } from '../api/authorization/Authorizer';
import { BackupDirectory } from '../features/backups/BackupDirectory';
import { BackupService } from '../features/backups/BackupService';
import { CapacityService } from '../features/views/CapacityService';
import { catalogNameCheck } from '../features/clusters/catalogNameCheck';
import { ClusterDirectory } from '../api/ClusterDirectory';
import { ClusterReader } from '../features/clusters/ClusterReader';
import { ClusterService } from '../features/clusters/ClusterService';
import { ClusterSignals } from '../features/views/ClusterSignals';
import { FleetService } from '../features/views/FleetService';
import { GroupTree } from '../model/GroupTree';
import { CredentialService } from '../features/access/CredentialService';
import { HostService } from '../features/hosts/HostService';
import { JoinTokenService } from '../features/nodes/devices/JoinTokenService';
import { KubeconfigService } from '../features/access/KubeconfigService';
import { WatchedListCache } from '../features/views/WatchedListCache';
import { LogService } from '../features/views/LogService';
import { Losses } from '../api/Losses';
import { ManifestService } from '../features/deploy/manifests/ManifestService';
import { OperationService } from '../features/backups/OperationService';
import { registerResourceType } from '../api/authorization/registerResourceType';
import { ReleaseService } from '../features/deploy/helm/ReleaseService';
import { RetireService } from '../features/nodes/devices/RetireService';
import { BackupSources } from '../features/backups/BackupSources';
import { TenantAccess } from '../api/TenantAccess';
import { TenantService } from '../features/views/TenantService';
import { partOf, TenantWatches } from '../features/views/TenantWatches';
import { WarmPools } from '../features/clusters/pools/WarmPools';
import { TenantConnections } from '../tenant/TenantConnections';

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
                meters: new ControllerMetrics(deps.metrics, host.name),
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
        const lists = new WatchedListCache((name, type) => {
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
            seeds: new BackupSources(shared),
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
