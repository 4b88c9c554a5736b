import {
  coreServices,
  createBackendFeatureLoader,
} from '@backstage/backend-plugin-api';

/** Backstage's Kubernetes plugin is slow to load, and does nothing without its config. */
export const kubernetesIfConfigured = createBackendFeatureLoader({
  deps: { config: coreServices.rootConfig },
  loader: ({ config }) =>
    config.has('kubernetes')
      ? [import('@backstage/plugin-kubernetes-backend')]
      : [],
});
