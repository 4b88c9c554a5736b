export { PodsContent } from './PodsContent';
