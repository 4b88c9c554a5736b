/**
 * The backend of Edge Cluster: its controller and REST API, scaffolder and MCP actions, and catalog provider.
 *
 * @packageDocumentation
 */

export { edgeClusterScaffolderModule } from './actions';
export { edgeClusterCatalogModule } from './catalog';
export { edgeClusterFeatures as default } from './features';
export { edgeClusterKubernetesModule } from './kubernetes';
export { edgeClusterMcpModule } from './mcp';
export { edgeClusterPlugin } from './plugin';
export {
  createEdgeClusterConditionalDecision,
  edgeClusterConditions,
  edgeClusterResourceRef,
  type ClusterResource,
} from './permissions/rules';
