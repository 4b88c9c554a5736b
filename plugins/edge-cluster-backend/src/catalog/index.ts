export { edgeClusterCatalogModule } from './edgeClusterCatalogModule';
