import {
  coreServices,
  createBackendFeatureLoader,
} from '@backstage/backend-plugin-api';
import { edgeClusterScaffolderModule } from './actions';
import { edgeClusterCatalogModule } from './catalog';
import { edgeClusterKubernetesModule } from './kubernetes';
import { edgeClusterMcpModule } from './mcp';
import { edgeClusterPlugin } from './plugin';

/** Everything, for one `backend.add`. A backend that is split adds each part where its plugin runs. @public */
export const edgeClusterFeatures = createBackendFeatureLoader({
  deps: { config: coreServices.rootConfig },
  loader: ({ config }) => [
    edgeClusterPlugin,
    edgeClusterScaffolderModule,
    edgeClusterCatalogModule,
    edgeClusterMcpModule,
    ...(config.getOptionalBoolean('edgeCluster.kubernetesPlugin.enabled')
      ? [edgeClusterKubernetesModule]
      : []),
  ],
});
