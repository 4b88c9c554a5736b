export { edgeClusterKubernetesModule } from './edgeClusterKubernetesModule';
