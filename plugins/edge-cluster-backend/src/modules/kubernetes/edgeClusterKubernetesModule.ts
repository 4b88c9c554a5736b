import {
  coreServices,
  createBackendModule,
} from '@backstage/backend-plugin-api';
import { kubernetesClusterSupplierExtensionPoint } from '@backstage/plugin-kubernetes-node';
import { EdgeClusterClient } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { TenantSupplier } from './TenantSupplier';

/** Shows every cluster, read-only, in Backstage's Kubernetes plugin. It needs `edgeCluster.kubernetesPlugin.enabled`. @public */
export const edgeClusterKubernetesModule = createBackendModule({
  pluginId: 'kubernetes',
  moduleId: 'edge-cluster',
  register(env) {
    env.registerInit({
      deps: {
        auth: coreServices.auth,
        discovery: coreServices.discovery,
        logger: coreServices.logger,
        suppliers: kubernetesClusterSupplierExtensionPoint,
      },
      async init({ auth, discovery, logger, suppliers }) {
        const api = new EdgeClusterClient({ discoveryApi: discovery });
        suppliers.addClusterSupplier(async ({ getDefault }) => {
          const configured = await getDefault();
          return new TenantSupplier({ api, auth, logger, configured });
        });
      },
    });
  },
});
