import { createBackendPlugin } from '@backstage/backend-plugin-api';
import { EDGE_CLUSTER_PLUGIN_ID } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { setMaxListeners } from 'node:events';
import { createRouter } from '../api/routing/createRouter';
import { lapseBackups } from '../features/backups';
import { BACKSTAGE_SERVICES } from './backstageServices';
import { createContext } from './createContext';
import { createHandlers } from './createHandlers';
import { startControllers } from './startControllers';

/** The controller and the REST API. @public */
export const edgeClusterPlugin = createBackendPlugin({
  pluginId: EDGE_CLUSTER_PLUGIN_ID,
  register(env) {
    env.registerInit({
      deps: BACKSTAGE_SERVICES,
      async init(deps) {
        const { auditor, logger } = deps;
        const shutdown = new AbortController();
        setMaxListeners(0, shutdown.signal);
        const context = await createContext(deps, shutdown.signal);
        const { settings, hosts, groups, connections, store } = context;

        const handlers = createHandlers(context);
        const stopped = startControllers(context);
        deps.lifecycle.addShutdownHook(async () => {
          shutdown.abort();
          await stopped;
          connections.close();
          store?.close();
          hosts.forEach(host => host.client.transport.close());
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
        deps.httpRouter.use(
          createRouter(handlers, { ...deps, groups, settings }),
        );
      },
    });
  },
});
