/**
 * The backend of Edge Cluster: its controller and REST API, scaffolder and MCP actions, and catalog provider.
 *
 * @packageDocumentation
 */

export { edgeClusterScaffolderModule } from './modules/scaffolder';
export { edgeClusterCatalogModule } from './modules/catalog';
export { edgeClusterFeatures as default } from './app/edgeClusterFeatures';
export { edgeClusterKubernetesModule } from './modules/kubernetes';
export { edgeClusterMcpModule } from './modules/mcp';
export { edgeClusterPlugin } from './app/plugin';
export {
  createEdgeClusterConditionalDecision,
  edgeClusterConditions,
  edgeClusterResourceRef,
  type ClusterResource,
} from './api/authorization/permissionRules';
