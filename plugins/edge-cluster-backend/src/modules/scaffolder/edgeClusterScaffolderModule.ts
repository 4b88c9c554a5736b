import {
  coreServices,
  createBackendModule,
} from '@backstage/backend-plugin-api';
import { catalogServiceRef } from '@backstage/plugin-catalog-node';
import { scaffolderActionsExtensionPoint } from '@backstage/plugin-scaffolder-node';
import { EdgeClusterClient } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { createActions } from './createActions';

/** Adds the `edgeCluster:*` actions to the scaffolder. @public */
export const edgeClusterScaffolderModule = createBackendModule({
  pluginId: 'scaffolder',
  moduleId: 'edge-cluster',
  register(env) {
    env.registerInit({
      deps: {
        auth: coreServices.auth,
        catalog: catalogServiceRef,
        discovery: coreServices.discovery,
        lifecycle: coreServices.rootLifecycle,
        scaffolder: scaffolderActionsExtensionPoint,
      },
      async init({ auth, catalog, discovery, lifecycle, scaffolder }) {
        const shutdown = new AbortController();
        lifecycle.addBeforeShutdownHook(() => shutdown.abort());
        const api = new EdgeClusterClient({ discoveryApi: discovery });
        scaffolder.addActions(
          ...createActions({ api, auth, catalog, shutdown: shutdown.signal }),
        );
      },
    });
  },
});
