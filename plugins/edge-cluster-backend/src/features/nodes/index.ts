export { joinTokenHandlers } from './devices/joinTokenHandlers';
export { retireHandlers } from './devices/retireHandlers';
export { syncerStep } from './shared/syncerStep';
export { systemPodsStep } from './systemPodsStep';
export { tunnelStep } from './tunnel/tunnelStep';
export { dropSpentConsent } from './workers/surplusWorkers';
export { workersStep } from './workers/workersStep';
