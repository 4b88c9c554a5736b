export {
  hostApiAddress,
  hostApiClash,
  usesNodeAddresses,
} from './checks/balancer';
export { HostChecker } from './checks/HostChecker';
export { canReplace, mayGrow } from './checks/room';
export { HostService } from './HostService';
export { monitorHost } from './monitorHost';
export { hostHandlers } from './routes';
