/**
 * The entity card and tabs of Edge Cluster, for the new frontend system.
 *
 * @packageDocumentation
 */

import {
  ApiBlueprint,
  createFrontendPlugin,
} from '@backstage/frontend-plugin-api';
import {
  EntityCardBlueprint,
  EntityContentBlueprint,
} from '@backstage/plugin-catalog-react/alpha';
import { EDGE_CLUSTER_PLUGIN_ID } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { edgeClusterApiFactory } from './api/edgeClusterApiRef';
import { isEdgeClusterAvailable } from './utils/annotation';

const api = ApiBlueprint.make({
  params: defineParams => defineParams(edgeClusterApiFactory),
});

const overviewCard = EntityCardBlueprint.make({
  name: 'overview',
  params: {
    type: 'content',
    filter: isEdgeClusterAvailable,
    loader: () =>
      import('./components/OverviewCard').then(m => <m.OverviewCard />),
  },
});

// The tabs name no group: the entity page would fold a group into one menu.
const nodesContent = EntityContentBlueprint.make({
  name: 'nodes',
  params: {
    path: '/nodes',
    title: 'Nodes',
    filter: isEdgeClusterAvailable,
    loader: () =>
      import('./components/NodesContent').then(m => <m.NodesContent />),
  },
});

const podsContent = EntityContentBlueprint.make({
  name: 'pods',
  params: {
    path: '/pods',
    title: 'Pods',
    filter: isEdgeClusterAvailable,
    loader: () =>
      import('./components/PodsContent').then(m => <m.PodsContent />),
  },
});

const servicesContent = EntityContentBlueprint.make({
  name: 'services',
  params: {
    path: '/services',
    title: 'Services',
    filter: isEdgeClusterAvailable,
    loader: () =>
      import('./components/ServicesContent').then(m => <m.ServicesContent />),
  },
});

const kubeconfigContent = EntityContentBlueprint.make({
  name: 'kubeconfig',
  params: {
    path: '/kubeconfig',
    title: 'Kubeconfig',
    filter: isEdgeClusterAvailable,
    loader: () =>
      import('./components/KubeconfigContent').then(m => (
        <m.KubeconfigContent />
      )),
  },
});

/** The plugin for the new frontend system. @alpha */
export default createFrontendPlugin({
  pluginId: EDGE_CLUSTER_PLUGIN_ID,
  info: { packageJson: () => import('../package.json') },
  extensions: [
    api,
    overviewCard,
    nodesContent,
    podsContent,
    servicesContent,
    kubeconfigContent,
  ],
});

export { edgeClusterTranslationRef } from './translation';
