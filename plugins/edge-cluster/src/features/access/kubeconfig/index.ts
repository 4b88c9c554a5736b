export { KubeconfigContent } from './KubeconfigContent';
