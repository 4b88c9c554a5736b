import {
  coreServices,
  createBackendFeatureLoader,
} from '@backstage/backend-plugin-api';
import { edgeClusterScaffolderModule } from '../modules/scaffolder';
import { edgeClusterCatalogModule } from '../modules/catalog';
import { edgeClusterKubernetesModule } from '../modules/kubernetes';
import { edgeClusterMcpModule } from '../modules/mcp';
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
