export {
  hostApiAddress,
  hostApiClash,
  usesNodeAddresses,
} from './checks/balancer';
export { HostChecker } from './checks/HostChecker';
export { canReplace, mayGrow } from './checks/room';
export { HostCheckService } from './HostCheckService';
export { monitorHost } from './monitorHost';
