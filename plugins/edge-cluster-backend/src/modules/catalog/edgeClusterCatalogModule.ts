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
import { CoalescingRunner } from './CoalescingRunner';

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

        const runner = new CoalescingRunner(
          signal => provider.sync(signal),
          error =>
            logger.warn(
              `Could not sync clusters, will retry: ${stringifyError(error)}`,
            ),
        );
        // Until every plugin is up there is no API to ask. The first sync covers earlier events.
        let started = false;
        const requestSync = async (): Promise<void> => {
          if (started) {
            runner.request();
          }
        };
        lifecycle.addStartupHook(() => {
          started = true;
          runner.request();
        });
        lifecycle.addBeforeShutdownHook(() => runner.stop());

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
      },
    });
  },
});
