export { NodesContent } from './NodesContent';
