import {
  coreServices,
  createBackendModule,
} from '@backstage/backend-plugin-api';
import { actionsRegistryServiceRef } from '@backstage/backend-plugin-api/alpha';
import {
  EDGE_CLUSTER_PLUGIN_ID,
  EdgeClusterClient,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { registerReadActions } from './registerReadActions';
import { registerWriteActions } from './registerWriteActions';

/** Adds Edge Cluster's actions to the actions registry, which MCP clients use. Add it to the backend that runs the plugin. @public */
export const edgeClusterMcpModule = createBackendModule({
  pluginId: EDGE_CLUSTER_PLUGIN_ID,
  moduleId: 'mcp',
  register(env) {
    env.registerInit({
      deps: {
        auth: coreServices.auth,
        discovery: coreServices.discovery,
        registry: actionsRegistryServiceRef,
      },
      async init({ auth, discovery, registry }) {
        const api = new EdgeClusterClient({ discoveryApi: discovery });
        registerReadActions({ api, auth, registry });
        registerWriteActions({ api, auth, registry });
      },
    });
  },
});
