import { createBackendFeatureLoader } from '@backstage/backend-plugin-api';
import { edgeClusterScaffolderModule } from './actions';
import { edgeClusterCatalogModule } from './catalog';
import { edgeClusterMcpModule } from './mcp';
import { edgeClusterPlugin } from './plugin';

/** Everything, for one `backend.add`. A backend that is split adds each part where its plugin runs. @public */
export const edgeClusterFeatures = createBackendFeatureLoader({
  loader: () => [
    edgeClusterPlugin,
    edgeClusterScaffolderModule,
    edgeClusterCatalogModule,
    edgeClusterMcpModule,
  ],
});
