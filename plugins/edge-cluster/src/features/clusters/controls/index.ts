export { ClusterControls } from './ClusterControls';
