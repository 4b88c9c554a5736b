export { edgeClusterMcpModule } from './edgeClusterMcpModule';
