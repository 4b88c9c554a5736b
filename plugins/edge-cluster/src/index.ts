/**
 * The entity card and tabs of Edge Cluster, for the legacy frontend system.
 * The new frontend system uses `./alpha`.
 *
 * @packageDocumentation
 */

export { edgeClusterApiRef } from './api/edgeClusterApiRef';
export {
  edgeClusterPlugin,
  EntityEdgeClusterKubeconfigContent,
  EntityEdgeClusterNodesContent,
  EntityEdgeClusterOverviewCard,
  EntityEdgeClusterPodsContent,
  EntityEdgeClusterServicesContent,
} from './plugin';
export { edgeClusterTranslationRef } from './translation';
export { isEdgeClusterAvailable } from './utils/annotation';
