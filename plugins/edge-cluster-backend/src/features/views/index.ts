export { ClusterSignals } from './ClusterSignals';
export { FleetService } from './FleetService';
export { LogService } from './LogService';
export { viewHandlers } from './routes';
export { NODE_TABLE } from './tables';
export { TenantWatches } from './TenantWatches';
