export { edgeClusterFields, type EdgeClusterField } from './edgeClusterFields';
