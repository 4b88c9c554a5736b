export { ClusterSignals } from './ClusterSignals';
export { NODE_TABLE } from './tables';
export { viewHandlers } from './viewHandlers';
