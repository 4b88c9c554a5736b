import {
  coreServices,
  createBackendPlugin,
} from '@backstage/backend-plugin-api';
import { catalogServiceRef } from '@backstage/plugin-catalog-node';
import { eventsServiceRef } from '@backstage/plugin-events-node';
import { EDGE_CLUSTER_PLUGIN_ID } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { setMaxListeners } from 'node:events';
import { readSettings } from './config/readSettings';
import { runController } from './controller/runController';
import { NameClaimStore } from './database/NameClaimStore';
import { Host } from './hosts/Host';
import { NameClaims } from './hosts/NameClaims';
import { clusterNamespace } from './model/EdgeCluster';
import { createRouter } from './router/createRouter';
import { announceChanges } from './service/announceChanges';
import { catalogNameCheck } from './service/catalogNameCheck';
import { ClusterDirectory } from './service/ClusterDirectory';
import { ClusterService } from './service/ClusterService';
import { DeviceService } from './service/DeviceService';
import { ManifestService } from './service/ManifestService';
import { ReleaseService } from './service/ReleaseService';
import { TenantAccess } from './service/TenantAccess';
import { TenantService } from './service/TenantService';
import { TenantConnections } from './tenant/TenantConnections';

/** The controller and the REST API. @public */
export const edgeClusterPlugin = createBackendPlugin({
  pluginId: EDGE_CLUSTER_PLUGIN_ID,
  register(env) {
    env.registerInit({
      deps: {
        auth: coreServices.auth,
        catalog: catalogServiceRef,
        config: coreServices.rootConfig,
        database: coreServices.database,
        events: eventsServiceRef,
        httpAuth: coreServices.httpAuth,
        httpRouter: coreServices.httpRouter,
        lifecycle: coreServices.lifecycle,
        logger: coreServices.logger,
        reader: coreServices.urlReader,
        userInfo: coreServices.userInfo,
      },
      async init({
        auth,
        catalog,
        config,
        database,
        events,
        httpAuth,
        httpRouter,
        lifecycle,
        logger,
        reader,
        userInfo,
      }) {
        const settings = readSettings(config);
        const hosts = new Map(
          [...settings.hosts].map(([name, host]) => [
            name,
            new Host(host, logger.child({ host: name })),
          ]),
        );
        const claims = new NameClaims(
          await NameClaimStore.create(database),
          hosts,
        );
        const connections = new TenantConnections();

        const shutdown = new AbortController();
        setMaxListeners(0, shutdown.signal);
        const running = [...hosts.values()].flatMap(host => {
          claims.follow(host);
          announceChanges(host, events);
          host.subscribe({
            onClusterChange: (before, after) =>
              before && !after && connections.drop(clusterNamespace(before)),
          });
          return [
            host.clusters.run(shutdown.signal),
            runController(
              { host, settings, claims, tenants: connections, reader },
              shutdown.signal,
            ),
          ];
        });
        lifecycle.addShutdownHook(async () => {
          shutdown.abort();
          await Promise.all(running);
          connections.close();
          hosts.forEach(host => host.client.transport.close());
        });

        const directory = new ClusterDirectory(hosts, claims, settings);
        const isNameInCatalog = catalogNameCheck(catalog, auth, settings);
        const clusters = new ClusterService({
          settings,
          hosts,
          claims,
          directory,
          isNameInCatalog,
        });
        const access = new TenantAccess(directory, connections, settings);
        const services = {
          settings,
          directory,
          clusters,
          tenants: new TenantService(access),
          devices: new DeviceService(access),
          manifests: new ManifestService(access),
          releases: new ReleaseService(access),
        };
        httpRouter.use(
          createRouter(services, { auth, httpAuth, userInfo, settings }),
        );
      },
    });
  },
});
