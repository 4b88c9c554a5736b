export { JoinTokenService } from './devices/JoinTokenService';
export { RetireService } from './devices/RetireService';
export { nodeHandlers } from './routes';
export { systemPodsStep } from './systemPodsStep';
export { dropSpentConsent } from './workers/surplusWorkers';
export { workersStep } from './workers/workersStep';
