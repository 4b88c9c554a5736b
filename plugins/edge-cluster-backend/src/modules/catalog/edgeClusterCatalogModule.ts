import {
  coreServices,
  createBackendModule,
} from '@backstage/backend-plugin-api';
import { stringifyError } from '@backstage/errors';
import {
  catalogProcessingExtensionPoint,
  catalogServiceRef,
} from '@backstage/plugin-catalog-node';
import { eventsServiceRef } from '@backstage/plugin-events-node';
import {
  CLUSTER_EVENTS_TOPIC,
  EdgeClusterClient,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { ClusterEntityProvider } from './ClusterEntityProvider';
import { coalesced } from './coalesced';

const RESYNC_INTERVAL = { minutes: 5 };

/** Puts a Resource in the catalog for each cluster. @public */
export const edgeClusterCatalogModule = createBackendModule({
  pluginId: 'catalog',
  moduleId: 'edge-cluster',
  register(env) {
    env.registerInit({
      deps: {
        auth: coreServices.auth,
        catalog: catalogServiceRef,
        discovery: coreServices.discovery,
        events: eventsServiceRef,
        lifecycle: coreServices.rootLifecycle,
        logger: coreServices.logger,
        processing: catalogProcessingExtensionPoint,
        scheduler: coreServices.scheduler,
      },
      async init(deps) {
        const { auth, catalog, discovery, lifecycle, logger } = deps;
        const api = new EdgeClusterClient({ discoveryApi: discovery });
        const provider = new ClusterEntityProvider({ api, auth, catalog });
        deps.processing.addEntityProvider(provider);

        const shutdown = new AbortController();
        const { signal } = shutdown;
        const sync = coalesced(
          () => provider.sync(signal),
          error =>
            logger.warn(
              `Could not sync clusters, will retry: ${stringifyError(error)}`,
            ),
          signal,
        );
        // The REST API answers only once every plugin is up. The first sync covers earlier events.
        let started = false;
        const requestSync = async (): Promise<void> => {
          if (started) {
            sync();
          }
        };
        lifecycle.addStartupHook(() => {
          started = true;
          sync();
        });
        lifecycle.addBeforeShutdownHook(() => shutdown.abort());

        await deps.events.subscribe({
          id: 'edge-cluster-entities',
          topics: [CLUSTER_EVENTS_TOPIC],
          onEvent: requestSync,
        });
        await deps.scheduler.scheduleTask({
          id: 'edge-cluster-resync',
          frequency: RESYNC_INTERVAL,
          initialDelay: RESYNC_INTERVAL,
          timeout: { minutes: 1 },
          fn: requestSync,
        });
        await deps.scheduler.scheduleTask({
          id: 'edge-cluster-repair',
          // Each replica compares the catalog with what that replica has sent.
          scope: 'local',
          frequency: { seconds: 5 },
          timeout: { minutes: 1 },
          signal,
          fn: async () => {
            if (await provider.needsRepair(signal)) {
              sync();
            }
          },
        });
      },
    });
  },
});
