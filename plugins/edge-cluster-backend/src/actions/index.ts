export { edgeClusterScaffolderModule } from './edgeClusterScaffolderModule';
